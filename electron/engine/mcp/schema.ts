// One schema that a provider refuses fails every request, so each is rewritten to what they all take.
import { isObject, type Json, type JsonObject } from '#shared/json.ts';
import { ellipsize } from '#shared/text.ts';
import { legalName } from './names.ts';

const MAX_NODES = 2000;
const MAX_DEPTH = 40;
const MAX_LENGTH = 60_000;

const TYPES = new Set<unknown>(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const UNIONS = ['allOf', 'anyOf', 'oneOf'];
const NESTED = new Set(['items', 'additionalProperties', 'not']);
/** The keywords that hold plain values, each with the type of its value. Any keyword not named in this file is dropped. */
const PLAIN = new Map([
  ...['title', 'description', 'format', 'pattern'].map((key) => [key, 'string'] as const),
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'].map(
    (key) => [key, 'number'] as const,
  ),
  ...['minLength', 'maxLength', 'minItems', 'maxItems'].map((key) => [key, 'number'] as const),
  ['uniqueItems', 'boolean'],
]);

export interface AdaptedSchema {
  parameters: JsonObject;
  /** The server's own name for each parameter that had to be renamed. */
  renamed: Map<string, string>;
}

class TooLarge extends Error {}

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const propertiesOf = (schema: JsonObject): JsonObject => (isObject(schema.properties) ? schema.properties : {});

/** Throws the reason when the schema cannot be adapted. */
export function adaptSchema(schema: unknown): AdaptedSchema {
  const root = schema ?? {};
  if (!isObject(root)) throw new Error('Its input schema is not an object.');
  // A recursive definition is unfolded twice, or once if that is too much.
  for (const unfoldings of [2, 1]) {
    try {
      const adapted = renameParameters(asOneObject(inline(root, unfoldings)));
      if (JSON.stringify(adapted.parameters).length <= MAX_LENGTH) return adapted;
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }
  throw new Error('Its input schema is too large.');
}

function inline(root: JsonObject, unfoldings: number): JsonObject {
  let nodes = 0;

  function visit(node: Json | undefined, open: JsonObject[]): JsonObject {
    if (++nodes > MAX_NODES || open.length > MAX_DEPTH) throw new TooLarge();
    if (!isObject(node)) return {};
    const within = [...open, node];
    if (typeof node.$ref === 'string') {
      const { $ref, ...beside } = node;
      const target = resolve(root, $ref);
      const isSpent = open.filter((other) => other === target).length >= unfoldings;
      const body = isSpent ? { type: target.type, description: target.description } : target;
      return merge(visit(body, within), visit(beside, within));
    }
    const result: JsonObject = {};
    for (const [key, value] of Object.entries(node)) {
      if (PLAIN.get(key) === typeof value || key === 'default') result[key] = value;
      else if (key === 'const') result.enum = [value ?? null];
      else if (key === 'enum' && listOf(value).length > 0) result.enum = value;
      else if (key === 'type' && value && [value].flat().every((type) => TYPES.has(type))) result.type = value;
      else if (key === 'required' && Array.isArray(value))
        result.required = value.filter((name) => typeof name === 'string');
      else if (key === 'additionalProperties' && typeof value === 'boolean') result[key] = value;
      else if (NESTED.has(key) && isObject(value)) result[key] = visit(value, within);
      else if (UNIONS.includes(key) && listOf(value).length > 0) {
        result[key] = listOf(value).map((branch) => visit(branch, within));
      } else if (key === 'properties' && isObject(value)) {
        result[key] = Object.fromEntries(Object.entries(value).map(([name, child]) => [name, visit(child, within)]));
      }
    }
    if ([result.type].flat().includes('array')) {
      const tuple = listOf(node.prefixItems ?? node.items).map((item) => visit(item, within));
      result.items ??= tuple.length > 0 ? { anyOf: tuple } : {};
    }
    // Without the patterns, the names that they let in would pass for mistakes.
    if (isObject(node.patternProperties)) result.additionalProperties = true;
    const { allOf, ...own } = result;
    return [...listOf(allOf).filter(isObject), own].reduce(merge, {});
  }

  return visit(root, []);
}

function resolve(root: JsonObject, reference: string): JsonObject {
  let target: Json | undefined = /^#(\/|$)/.test(reference) ? root : undefined;
  for (const step of reference.split('/').slice(1)) {
    const key = decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~');
    target = isObject(target) ? target[key] : listOf(target)[Number(key)];
  }
  if (target === true) return {};
  if (isObject(target)) return target;
  throw new Error(`Its input schema refers to "${ellipsize(reference, 100)}", which it does not define.`);
}

function merge(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...first, ...second };
  if (merged.properties) merged.properties = { ...propertiesOf(first), ...propertiesOf(second) };
  if (merged.required) merged.required = [...new Set([...listOf(first.required), ...listOf(second.required)])];
  return merged;
}

/** A model cannot give a required parameter that has no schema. */
function keepKnownRequired({ required, ...schema }: JsonObject): JsonObject {
  const known = listOf(required).filter(
    (name) => typeof name === 'string' && Object.hasOwn(propertiesOf(schema), name),
  );
  return known.length > 0 ? { ...schema, required: [...new Set(known)] } : schema;
}

/** Providers want a plain object at the top, so alternatives become one object that has the properties of all. */
function asOneObject(schema: JsonObject): JsonObject {
  if (![schema.type ?? 'object'].flat().includes('object')) throw new Error('Its input is not an object.');
  const branches = listOf(schema.anyOf ?? schema.oneOf)
    .filter(isObject)
    .filter((branch) => [branch.type ?? 'object'].flat().includes('object'))
    .map(asOneObject);
  const entries = [schema, ...branches].flatMap((part) => Object.entries(propertiesOf(part)));
  const properties = [...Map.groupBy(entries, ([name]) => name)].map(([name, uses]): [string, Json] => {
    const [first = {}, ...others] = new Map(uses.map(([, form = {}]) => [JSON.stringify(form), form])).values();
    return [name, others.length > 0 ? { anyOf: [first, ...others] } : first];
  });
  const always = listOf(branches[0]?.required).filter((name) =>
    branches.every((branch) => listOf(branch.required).includes(name)),
  );
  return keepKnownRequired({
    type: 'object',
    properties: Object.fromEntries(properties),
    required: [...listOf(schema.required), ...always],
    ...(branches.length === 0 &&
      'additionalProperties' in schema && { additionalProperties: schema.additionalProperties }),
  });
}

/** Anthropic refuses a parameter named like `$filter` or `ids[]`. */
function renameParameters(schema: JsonObject): AdaptedSchema {
  const renamed = new Map<string, string>();
  const rename = (name: string) => {
    if (/^[\w.-]{1,64}$/.test(name)) return name;
    renamed.set(legalName(name), name);
    return legalName(name);
  };
  const properties = Object.entries(propertiesOf(schema)).map(([name, form]) => [rename(name), form] as const);
  const required = listOf(schema.required).flatMap((name) => (typeof name === 'string' ? rename(name) : []));
  return {
    parameters: keepKnownRequired({ ...schema, properties: Object.fromEntries(properties), required }),
    renamed,
  };
}
