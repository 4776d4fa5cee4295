import { z } from 'zod';
import type { EpochItem, ToolSpec } from '#shared/chat.ts';
import type { JsonObject } from '#shared/json.ts';
import type { Tool } from './tool.ts';
import { newItem } from './transcript.ts';
import type { Turn } from './turn.ts';

const specs = new WeakMap<Tool, ToolSpec>();

function jsonSchemaOf(input: z.ZodType): JsonObject {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      // zod spells out the range of safe integers, which tells a model nothing.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema as JsonObject;
}

export function specOf(tool: Tool): ToolSpec {
  const { name, description } = tool;
  const spec = specs.get(tool) ?? { name, description, parameters: tool.parameters ?? jsonSchemaOf(tool.input) };
  specs.set(tool, spec);
  return spec;
}

const isSame = (spec: ToolSpec, other?: ToolSpec) => spec === other || JSON.stringify(spec) === JSON.stringify(other);

/** The epoch for the next request. A new one starts only when the instructions or the tools are no longer the same. */
export function currentEpoch(turn: Turn): EpochItem {
  const { disabledTools } = turn.services.config.current;
  const tools = turn
    .tools()
    .filter(({ name }) => !disabledTools.includes(name.toLowerCase()))
    .map(specOf);
  const latest = turn.transcript.epoch;
  const hasSameTools =
    tools.length === latest?.tools.length && tools.every((spec, at) => isSame(spec, latest.tools[at]));
  if (hasSameTools && latest.system === turn.system) return latest;
  const epoch: EpochItem = { ...newItem(), kind: 'epoch', system: turn.system, tools };
  turn.transcript.put(epoch);
  return epoch;
}
