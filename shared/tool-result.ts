import { describeReport } from './diagnostics-text.ts';
import type { DiagnosticsReport } from './diagnostics.ts';
import type { Image, Usage } from './model.ts';

export interface Todo {
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
}

/** What the window draws a call from. */
export interface ToolMetadata {
  /** The outcome in a few words, such as "3 matches". */
  summary?: string;
  /** The command's terminal. */
  shellId?: string;
  todos?: Todo[];
  /** What the call spent on a model of its own. */
  usage?: Usage;
  /** Content hashes, by real path, of the files that the model now knows. An edit needs one that is current. */
  seen?: Record<string, string>;
}

export interface ToolResult {
  content: string;
  metadata: ToolMetadata;
  /** Absent when no language server covers the call. */
  diagnostics?: DiagnosticsReport;
  images?: Image[];
  failed?: boolean;
}

/** What the model reads of a result: the content, and then the diagnostics. */
export function resultText(result: ToolResult | undefined): string {
  const content = result?.content || '(no output)';
  return result?.diagnostics
    ? `${content}\n\n<diagnostics>\n${describeReport(result.diagnostics)}\n</diagnostics>`
    : content;
}
