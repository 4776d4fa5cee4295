// Reads a call's arguments as the model meant them, or says what to correct. Nothing that it sent is passed over.
import { z } from 'zod';
import { isObject, type Json, type JsonObject } from '#shared/json.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import { specOf } from '../epoch.ts';
import type { Tool } from '../tool.ts';

function parseObject(text: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Error(`The arguments are not valid JSON (${messageOf(error)}): ${ellipsize(text, 300)}`);
  }
  if (!isObject(value)) throw new Error('The arguments must be a JSON object.');
  return value;
}

/** The schema itself or, for a union, each of its members. */
function alternativesOf(schema: Json | undefined): JsonObject[] {
  if (!isObject(schema)) return [];
  const members = schema.anyOf ?? schema.oneOf;
  return Array.isArray(members) ? members.flatMap(alternativesOf) : [schema];
}

const typeOf = (value: Json) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

const takes = ({ type }: JsonObject, value: Json) =>
  type === undefined || [type].flat().some((name) => (name === 'integer' ? 'number' : name) === typeOf(value));

/** Smaller models put numbers, booleans and lists in quotes. Only a value that cannot be text is taken out of them. */
function unquoted(value: Json, schemas: JsonObject[]): Json {
  if (typeof value !== 'string' || schemas.length === 0 || schemas.some((schema) => takes(schema, value))) return value;
  try {
    const parsed = JSON.parse(/^(True|False)$/.test(value) ? value.toLowerCase() : value) as Json;
    return schemas.some((schema) => takes(schema, parsed)) ? parsed : value;
  } catch {
    // The tool's own check names the parameter.
    return value;
  }
}

/** The known name that shares the most pairs of letters with a wrong one. */
function likeliest(wrong: string, names: string[]): string | undefined {
  const pairsOf = (name: string) =>
    new Set(
      Array.from(
        name
          .toLowerCase()
          .replace(/[^a-z]/g, '')
          .matchAll(/(?=(..))/g),
        ([, pair]) => pair,
      ),
    );
  const likeness = (name: string) => {
    const [one, other] = [pairsOf(wrong), pairsOf(name)];
    return one.intersection(other).size / Math.min(one.size, other.size);
  };
  return names.filter((name) => likeness(name) >= 0.5).toSorted((one, other) => likeness(other) - likeness(one))[0];
}

function fitted(given: Json, schema: Json | undefined, keepsNull: boolean): Json {
  const schemas = alternativesOf(schema);
  const value = unquoted(given, schemas);
  const [only, ...others] = schemas.filter((each) => takes(each, value));
  if (!only || others.length > 0) return value;
  if (Array.isArray(value)) return value.map((item) => fitted(item, only.items, keepsNull));
  const { properties } = only;
  if (!isObject(value) || !isObject(properties)) return value;

  const names = Object.keys(properties);
  // Models write null for an option that they mean to leave out.
  const entries = Object.entries(value).filter(([, each]) => keepsNull || each !== null);
  const [unknown] = entries.find(([name]) => !names.includes(name)) ?? [];
  if (
    unknown !== undefined &&
    !only.additionalProperties &&
    (names.length > 0 || only.additionalProperties === false)
  ) {
    const meant = likeliest(
      unknown,
      names.filter((name) => !(name in value)),
    );
    throw new Error(
      `There is no parameter ${JSON.stringify(ellipsize(unknown, 100))}, so nothing was done.${meant ? ` Did you mean ${meant}?` : ''} ` +
        `The parameters are: ${names.join(', ') || 'none'}.`,
    );
  }
  return Object.fromEntries(entries.map(([name, each = null]) => [name, fitted(each, properties[name], keepsNull)]));
}

export function parseInput(tool: Tool, text: string): unknown {
  // An MCP server may give null a meaning.
  const parsed = tool.input.safeParse(fitted(parseObject(text), specOf(tool).parameters, tool.kind === 'mcp'));
  if (!parsed.success) throw new Error(`The arguments do not fit ${tool.name}:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
