import { z } from 'zod';
import { ellipsize, messageOf } from '#shared/text.ts';
import type { Tool } from '../tool.ts';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parseObject(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Error(`The arguments are not valid JSON (${messageOf(error)}): ${ellipsize(text, 300)}`);
  }
  if (!isObject(value)) throw new Error('The arguments must be a JSON object.');
  return value;
}

/** Smaller models put numbers, booleans and lists in quotes. Only a parameter that cannot be text is taken out of them. */
function unquoted(input: Record<string, unknown>, { issues }: z.ZodError): Record<string, unknown> {
  const mended = { ...input };
  for (const { code, path } of issues) {
    const name = String(path[0]);
    const value = input[name];
    if (code !== 'invalid_type' || typeof value !== 'string') continue;
    try {
      mended[name] = JSON.parse(value);
    } catch {
      // The second parse names the parameter.
    }
  }
  return mended;
}

/** Throws an error that tells the model what to correct. */
export function parseInput(tool: Tool, text: string): unknown {
  const given = parseObject(text);
  // Models write null for an option that they mean to leave out. A tool with its own schema may give null a meaning.
  const input = tool.parameters
    ? given
    : Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  let parsed = tool.input.safeParse(input);
  if (!parsed.success) parsed = tool.input.safeParse(unquoted(input, parsed.error));
  if (!parsed.success) throw new Error(`The arguments do not fit ${tool.name}:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
