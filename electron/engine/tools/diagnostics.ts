import { z } from 'zod';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { displayPath, isInside, resolvePath } from '../../base/paths.ts';
import { defineTool } from '../agent/tool.ts';
import { statIfExists } from '../files/read.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';

const MAX_ITEMS = 200;

/** The content says only what was asked about, since the model reads the report right after it. */
function resultOf(covered: string, { state, reason, items }: DiagnosticsReport): ToolResult {
  const errors = items.filter(({ severity }) => severity === 'error').length;
  const counts = [
    errors > 0 && countOf(errors, 'error'),
    items.length > errors && countOf(items.length - errors, 'warning'),
  ];
  const found = counts.filter(Boolean).join(', ');
  const nothing = {
    fresh: 'no problems',
    partial: 'checked in part',
    'timed-out': 'not ready',
    unavailable: 'unavailable',
  }[state];
  const omitted = items.length - MAX_ITEMS;
  return {
    content: `${covered}.`,
    metadata: { summary: found || nothing },
    diagnostics: {
      state,
      ...(reason && { reason }),
      items: items.slice(0, MAX_ITEMS),
      ...(omitted > 0 && { omitted }),
    },
  };
}

const uncovered = (what: string): DiagnosticsReport => ({
  state: 'unavailable',
  reason: `No language server covers ${what}.`,
  items: [],
});

/** Fails with the cause for a path that no server could be asked about. */
export function statInProject(root: string, path: string) {
  if (!isInside(root, path)) throw new Error(`Language servers cover only the project, and ${path} is outside it.`);
  const stats = statIfExists(path);
  if (!stats) throw new Error(`${displayPath(root, path)} does not exist.`);
  return stats;
}

export const createDiagnosticsTool = (servers: LanguageServers) =>
  defineTool({
    name: 'diagnostics',
    description: 'Errors and warnings from language servers, for a file, a folder or, with no path, the project.',
    input: z.object({ file_path: z.string().optional() }),
    kind: 'search',
    prepare({ file_path }, { root }) {
      const path = resolvePath(root, file_path || '.');
      const name = path === root ? 'the project' : displayPath(root, path);
      return {
        title: name,
        effects: [{ kind: 'read', path, reveals: 'content' }],
        async run(context) {
          if (!statInProject(root, path).isDirectory()) {
            const report = await servers.checkFile(path, context.signal);
            return resultOf(`Diagnostics of ${name}`, report ?? uncovered('this file'));
          }
          const report = await servers.checkFolder(path, (file) => context.mayReveal(file), context.signal);
          if (report.total === 0) return resultOf(`Diagnostics of ${name}`, uncovered('any of its files'));
          return resultOf(`Checked ${report.checked} of ${countOf(report.total, 'source file')} in ${name}`, report);
        },
      };
    },
  });
