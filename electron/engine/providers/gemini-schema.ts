import type { JsonObject } from '#shared/json.ts';
import { isObject, objectIn, objectsIn } from './loose-json.ts';

const PLAIN_KEYWORDS = [
  'description',
  'minimum',
  'maximum',
  'minItems',
  'maxItems',
  'minLength',
  'maxLength',
  'pattern',
];

/** Gemini takes only a part of OpenAPI's schemas. A tool's references have been spelled out before it gets here. */
export function forGemini(schema: JsonObject): JsonObject {
  const allTypes = [schema.type ?? []].flat();
  const types = allTypes.filter((type) => type !== 'null');
  const allBranches = objectsIn(schema.anyOf ?? schema.oneOf);
  const branches = allBranches.filter(({ type }) => type !== 'null');
  const nullable = types.length < allTypes.length || branches.length < allBranches.length || undefined;
  const plain = { ...Object.fromEntries(PLAIN_KEYWORDS.map((keyword) => [keyword, schema[keyword]])), nullable };
  if (types.length > 1) return { anyOf: types.map((type) => forGemini({ ...schema, type })), nullable };
  if (types.length === 0 && branches.length > 0) return { ...plain, anyOf: branches.map(forGemini) };

  const values = schema.const === undefined ? schema.enum : [schema.const];
  const isStringEnum = Array.isArray(values) && values.every((value) => typeof value === 'string');
  // It wants a type everywhere.
  const type = types[0] ?? (isObject(schema.properties) ? 'object' : 'string');
  if (type === 'array') return { ...plain, type, items: forGemini(objectIn(schema.items)) };
  if (type !== 'object') return { ...plain, type, enum: isStringEnum ? values : undefined };
  const properties = Object.entries(objectIn(schema.properties));
  const required = [schema.required ?? []].flat().filter((name) => properties.some(([known]) => known === name));
  return {
    ...plain,
    type,
    properties: Object.fromEntries(properties.map(([name, each]) => [name, forGemini(objectIn(each))])),
    required: required.length > 0 ? required : undefined,
  };
}
