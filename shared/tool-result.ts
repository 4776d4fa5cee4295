import { describeReport } from './diagnostics-text.ts';
import type { DiagnosticsReport } from './diagnostics.ts';
import type { LineRange } from './line-diff.ts';
import type { Image, Usage } from './model.ts';

export interface Todo {
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
}

/** What a result, or a message's mentions, let the model know of files. Both are by real path. */
export interface FileKnowledge {
  /** Content hashes. An edit needs one that is current. */
  seen?: Record<string, string>;
  /** For a file whose lines were shown: those that were not. */
  unseen?: Record<string, LineRange[]>;
}

/** What the window draws a call from. */
interface ToolMetadata extends FileKnowledge {
  /** The outcome in a few words, such as "3 matches". */
  summary?: string;
  /** The command's terminal. */
  shellId?: string;
  /** How long the command ran, if it ended within its call. */
  milliseconds?: number;
  todos?: Todo[];
  /** What the call spent on a model of its own. */
  usage?: Usage;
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
