// MCP servers may use all of JSON Schema. No service does, and one schema that it refuses fails the whole request.
import type { ToolSpec } from '#shared/chat.ts';
import type { Json, JsonObject } from '#shared/json.ts';
import { countOf, ellipsize, messageOf } from '#shared/text.ts';
import { isObject, objectIn, objectsIn } from './loose-json.ts';

const MAX_DEPTH = 64;
const MAX_INLINED_NODES = 5000;
const BRANCHES = ['anyOf', 'oneOf', 'allOf'];
const HOLDS_SCHEMAS = new Set([...BRANCHES, 'items', 'prefixItems', 'additionalProperties', 'not']);
const HOLDS_NAMED_SCHEMAS = new Set(['properties', 'patternProperties', '$defs', 'definitions']);
const GEMINI_KEYWORDS = new Set(
  'type description nullable enum properties required items anyOf minimum maximum minItems maxItems minLength maxLength pattern'.split(
    ' ',
  ),
);

const mapValues = (object: JsonObject, change: (value: Json | undefined, key: string) => Json | undefined) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

function mapChildren(schema: JsonObject, change: (child: JsonObject) => JsonObject): JsonObject {
  const child = (value: Json | undefined) => (isObject(value) ? change(value) : value);
  return mapValues(schema, (value, key) => {
    if (HOLDS_NAMED_SCHEMAS.has(key)) return mapValues(objectIn(value), (each) => change(objectIn(each)));
    if (!HOLDS_SCHEMAS.has(key)) return value;
    return Array.isArray(value) ? objectsIn(value).map(change) : child(value);
  });
}

function follow(root: JsonObject, reference: string): JsonObject {
  const [start, ...steps] = decodeURIComponent(reference).split('/');
  let found: unknown = start === '#' ? root : undefined;
  for (const step of steps) {
    found = Array.isArray(found)
      ? found[Number(step)]
      : objectIn(found)[step.replaceAll('~1', '/').replaceAll('~0', '~')];
  }
  if (!isObject(found)) throw new Error(`its schema refers to ${ellipsize(reference, 80)}, which it does not hold`);
  return found;
}

/** What all services want: references that lead somewhere, and `items` on each array. */
function checked(root: JsonObject, schema = root, depth = 0): JsonObject {
  if (depth > MAX_DEPTH) throw new Error(`its schema is nested more than ${MAX_DEPTH} levels deep`);
  if (typeof schema.$ref === 'string') follow(root, schema.$ref);
  const result = mapChildren(schema, (child) => checked(root, child, depth + 1));
  return [result.type].flat().includes('array') ? { ...result, items: result.items ?? {} } : result;
}

/** The top level must be a plain object: alternatives there become one list of properties. */
function withObjectRoot(root: JsonObject): JsonObject {
  const resolved = (schema: JsonObject) =>
    typeof schema.$ref === 'string' ? { ...follow(root, schema.$ref), ...schema } : schema;
  const { $schema: _version, $ref: _reference, anyOf, oneOf, allOf, not: _not, enum: _enum, ...top } = resolved(root);
  const always = [top, ...objectsIn(allOf).map(resolved)];
  const parts = [...objectsIn(anyOf).map(resolved), ...objectsIn(oneOf).map(resolved), ...always];
  const variants = Map.groupBy(
    parts.flatMap((part) => Object.entries(objectIn(part.properties))),
    ([name]) => name,
  );
  const properties: JsonObject = {};
  for (const [name, entries] of variants) {
    const schemas = entries.map(([, schema]) => objectIn(schema));
    properties[name] = schemas.length === 1 ? schemas[0] : { anyOf: schemas };
  }
  const required = [...new Set(always.flatMap((part) => (Array.isArray(part.required) ? part.required : [])))];
  return { ...top, type: 'object', properties, required: required.length > 0 ? required : undefined };
}

/** Gemini takes a part of OpenAPI's schemas, with no references. A recursive type is spelled out twice. */
function forGemini(root: JsonObject, original: JsonObject): JsonObject {
  let nodes = 0;
  function convert(schema: JsonObject, trail: string[]): JsonObject {
    if (++nodes > MAX_INLINED_NODES) throw new Error('its schema is too large once its references are spelled out');
    const { $ref, allOf, ...own } = schema;
    if (typeof $ref === 'string') {
      if (trail.filter((seen) => seen === $ref).length >= 2) return { type: 'object' };
      return convert({ ...follow(original, $ref), ...own }, [...trail, $ref]);
    }
    const types = [own.type ?? []].flat();
    const realTypes = types.filter((type) => type !== 'null');
    const values = own.const === undefined ? own.enum : [own.const];
    const isStringEnum = Array.isArray(values) && values.every((value) => typeof value === 'string');
    const loose: JsonObject = {
      ...own,
      type: realTypes.length > 1 ? undefined : (realTypes[0] ?? (isStringEnum ? 'string' : undefined)),
      nullable: types.includes('null') || undefined,
      enum: isStringEnum ? values : undefined,
      items: Array.isArray(own.items) ? own.items[0] : own.items,
      anyOf: own.anyOf ?? own.oneOf ?? (realTypes.length > 1 ? realTypes.map((type) => ({ type })) : undefined),
    };
    const kept = Object.entries(loose).filter(([key, value]) => GEMINI_KEYWORDS.has(key) && value !== undefined);
    let result = mapChildren(Object.fromEntries(kept), (child) => convert(child, trail));
    for (const part of objectsIn(allOf).map((each) => convert(each, trail))) {
      const properties = part.properties && { ...objectIn(part.properties), ...objectIn(result.properties) };
      result = { ...part, ...result, ...(properties && { properties }) };
    }
    if (result.type === 'array' && Object.keys(objectIn(result.items)).length === 0) result.items = { type: 'string' };
    if (Array.isArray(result.required)) {
      const names = Object.keys(objectIn(result.properties));
      result.required = result.required.filter((name) => typeof name === 'string' && names.includes(name));
    }
    return result;
  }
  return convert(root, []);
}

export interface ToolLimits {
  gemini: boolean;
  maxTools?: number;
}

/** The tools as a service takes them. One that cannot be adapted is left out alone, with a warning. */
export function adaptTools(
  tools: ToolSpec[],
  { gemini, maxTools = Infinity }: ToolLimits,
  warn: (text: string) => void,
) {
  const adapted = tools.flatMap((tool) => {
    try {
      const parameters = withObjectRoot(checked(tool.parameters));
      return { ...tool, parameters: gemini ? forGemini(parameters, tool.parameters) : parameters };
    } catch (error) {
      warn(`The tool ${tool.name} is not offered to this model: ${messageOf(error)}.`);
      return [];
    }
  });
  if (adapted.length <= maxTools) return adapted;
  const isMcp = (tool: ToolSpec) => Number(tool.name.startsWith('mcp_'));
  const ranked = adapted.toSorted((a, b) => isMcp(a) - isMcp(b));
  const dropped = ranked.splice(maxTools).map(({ name }) => name);
  warn(
    `This model takes ${maxTools} tools at most, which leaves out ${countOf(dropped.length, 'tool')}: ` +
      `${ellipsize(dropped.join(', '), 300)}. Turn off some MCP tools to choose which.`,
  );
  return ranked;
}
