// Tools' schemas as a service takes them. What is left out is only a hint: a call is checked again when it runs.
import { isObject, type Json, type JsonObject } from '#shared/json.ts';
import { countIn, objectIn, objectsIn, textIn } from './loose-json.ts';
import type { Repair } from './repairs.ts';

const BOUND = /^(min|max)(Length|Items|Contains|Properties)$/;
/** llama.cpp spells a bound out as that many repetitions in a grammar. */
const LARGEST_BOUND = 1000;
/** Under these, keys are names that someone chose. */
const NAME_LISTS = /^(properties|patternProperties|\$defs|definitions)$/;
const LITERALS = /^(enum|const|default|examples)$/;

type KeywordTest = (keyword: string, value: Json | undefined) => boolean;

/** One such keyword in one tool would fail every request to a server that compiles schemas into a grammar. */
const breaksGrammar: KeywordTest = (keyword, value) =>
  keyword === 'pattern' ? !/^\^.*\$$/s.test(textIn(value)) : BOUND.test(keyword) && countIn(value) > LARGEST_BOUND;

const isConstraint: KeywordTest = (keyword) => keyword === 'pattern' || keyword === 'format' || BOUND.test(keyword);

function without(schema: JsonObject, isUnwanted: KeywordTest, holdsNames = false): JsonObject {
  const entries = Object.entries(schema).flatMap(([key, value]): [string, Json | undefined][] => {
    if (!holdsNames && isUnwanted(key, value)) return [];
    if (!holdsNames && LITERALS.test(key)) return [[key, value]];
    if (Array.isArray(value)) return [[key, value.map((each) => (isObject(each) ? without(each, isUnwanted) : each))]];
    return [[key, isObject(value) ? without(value, isUnwanted, !holdsNames && NAME_LISTS.test(key)) : value]];
  });
  return Object.fromEntries(entries);
}

export function schemaFor(schema: JsonObject, repairs: ReadonlySet<Repair>): JsonObject {
  const plain = without(schema, repairs.has('plain-schemas') ? isConstraint : breaksGrammar);
  return repairs.has('openapi-schemas') ? asOpenApi(plain) : plain;
}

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
function asOpenApi(schema: JsonObject): JsonObject {
  const allTypes = [schema.type ?? []].flat();
  const types = allTypes.filter((type) => type !== 'null');
  const allBranches = objectsIn(schema.anyOf ?? schema.oneOf);
  const branches = allBranches.filter(({ type }) => type !== 'null');
  const nullable = types.length < allTypes.length || branches.length < allBranches.length || undefined;
  const plain = { ...Object.fromEntries(PLAIN_KEYWORDS.map((keyword) => [keyword, schema[keyword]])), nullable };
  if (types.length > 1) return { anyOf: types.map((type) => asOpenApi({ ...schema, type })), nullable };
  if (types.length === 0 && branches.length > 0) return { ...plain, anyOf: branches.map(asOpenApi) };

  const values = schema.const === undefined ? schema.enum : [schema.const];
  const isStringEnum = Array.isArray(values) && values.every((value) => typeof value === 'string');
  // It wants a type everywhere.
  const type = types[0] ?? (isObject(schema.properties) ? 'object' : 'string');
  if (type === 'array') return { ...plain, type, items: asOpenApi(objectIn(schema.items)) };
  if (type !== 'object') return { ...plain, type, enum: isStringEnum ? values : undefined };
  const properties = Object.entries(objectIn(schema.properties));
  const required = [schema.required ?? []].flat().filter((name) => properties.some(([known]) => known === name));
  return {
    ...plain,
    type,
    properties: Object.fromEntries(properties.map(([name, each]) => [name, asOpenApi(objectIn(each))])),
    required: required.length > 0 ? required : undefined,
  };
}
