import { expect, test } from 'vitest';
import { describeReport } from '#shared/diagnostics-text.ts';
import type { Diagnostic, DiagnosticsReport } from '#shared/diagnostics.ts';

const item: Diagnostic = {
  path: 'a.ts',
  line: 1,
  column: 2,
  endLine: 1,
  endColumn: 3,
  severity: 'error',
  message: 'Bad',
};
const line = 'a.ts:1:2 error: Bad';

test.each<[DiagnosticsReport, string]>([
  [{ state: 'fresh', items: [] }, 'No problems.'],
  [{ state: 'fresh', items: [item] }, `1 problem:\n${line}`],
  [
    { state: 'fresh', items: [], change: { mended: 2, existing: 0 } },
    'This change adds no problems.\nErrors mended: 2.',
  ],
  [{ state: 'timed-out', reason: 'It is not ready.', items: [] }, 'It is not ready. There may be problems.'],
  [
    { state: 'unavailable', items: [], change: { mended: 0, existing: 0 } },
    'The check did not finish. There may be problems.',
  ],
  [
    { state: 'unavailable', reason: 'gopls is not installed.', items: [item], change: { mended: 0, existing: 0 } },
    `gopls is not installed. There may be more problems than these.\nThis change adds 1 problem:\n${line}`,
  ],
  [
    { state: 'fresh', items: [], change: { mended: 0, existing: 0 }, dependents: { checked: 3, total: 3 } },
    'Checked the change and its 3 dependent files.\nThis change adds no problems.',
  ],
  [
    { state: 'partial', items: [], change: { mended: 0, existing: 0 }, dependents: { checked: 2, total: 3 } },
    'Checked the change and 2 of its 3 dependent files. Other files may be broken.\nNo new problems in the files that were checked.',
  ],
])('%j', (report, text) => expect(describeReport(report)).toBe(text));
