import { describeReport } from '#shared/diagnostics-text.ts';
import type { ToolResult } from '#shared/tool-result.ts';

/** What the model reads of a result: the content, and then the diagnostics. */
export function resultText(result: ToolResult | undefined): string {
  const content = result?.content || '(no output)';
  return result?.diagnostics
    ? `${content}\n\n<diagnostics>\n${describeReport(result.diagnostics)}\n</diagnostics>`
    : content;
}
