// A server that cannot parse a model's call passes it on as text, which would then look like the final answer.

/** How the common model families open a call. */
const CALL_MARKUP =
  /<tool_call>|<function=|<invoke name=|\[TOOL_CALLS\]|<[|｜](python_tag|tool.call)|^\s*to=functions\./m;
const CODE = /^ *```.*?^ *```|`[^`\n]+`/gms;
const JSON_CALL =
  /^(?:```(?:json)?\s*)?\[?\s*\{\s*"name":\s*"([\w-]+)",\s*"(?:arguments|parameters)":.*[}\]]\s*(?:```)?$/s;

/** Markup in a code span or block is only quoted, as in an answer about these very formats. */
export function holdsTextCall(text: string, toolNames: string[]): boolean {
  const jsonName = JSON_CALL.exec(text.trim())?.[1];
  if (jsonName) return toolNames.includes(jsonName);
  const prose = text.replace(CODE, '');
  const start = prose.search(CALL_MARKUP);
  const words = start < 0 ? [] : prose.slice(start, start + 200).split(/[^\w-]+/);
  return words.some((word) => toolNames.includes(word));
}
