import type { ReactNode } from 'react';
import type { FileSides } from '#shared/changes.ts';
import type { Diagnostic } from '#shared/diagnostics.ts';

export interface DiffViewProps {
  path: string;
  sides: FileSides;
  /** Comments are kept, and sent, by this key. */
  commentScope: string;
  /** Shown in the toolbar, beside the path. */
  summary?: ReactNode;
  /** Further buttons for the toolbar. */
  actions?: ReactNode;
  /** Lets the user drop hunks and type. It gets the whole text after each change. */
  onEdit?: (text: string) => void;
  edited?: string;
  /** For a diff that is not edited in place: a button on each hunk. `run` gets the text without that hunk. */
  hunkAction?: { label: string; run: (text: string) => void };
  diagnostics?: Diagnostic[];
  /** A line to scroll to. Pass a new object to scroll to the same line again. */
  focus?: { line: number };
}
