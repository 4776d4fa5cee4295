/** Lines and columns count from 1, in UTF-16 units, as editors show them. */
export interface Diagnostic {
  /** Relative to the project when inside it. */
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  severity: 'error' | 'warning' | 'info' | 'hint';
  message: string;
  source?: string;
  code?: string;
}

/** Only a `fresh` report with no items means that there are no problems. */
export interface DiagnosticsReport {
  /** `partial`: a change's own files were checked, but not all that depend on them. */
  state: 'fresh' | 'partial' | 'timed-out' | 'unavailable';
  /** Why the report is not fresh. */
  reason?: string;
  /** For a change, only what it broke. */
  items: Diagnostic[];
  /** How many more were found than `items` holds. */
  omitted?: number;
  /** For a change: how many errors it removed, and how many were there before and still are. */
  change?: { mended: number; existing: number };
  /** For a change: how many other files were checked, and how many it can affect, if that is known. */
  dependents?: { checked: number; total?: number };
}
