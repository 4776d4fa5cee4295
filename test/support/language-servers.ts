import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { RunContext } from '#electron/engine/agent/tool.ts';
import type { LspServerConfig } from '#electron/engine/config/config.ts';
import type { FileChange } from '#electron/engine/files/file-change.ts';
import { LanguageServers } from '#electron/engine/lsp/language-servers.ts';
import { createDefinitionTool } from '#electron/engine/tools/definition.ts';
import { createDiagnosticsTool } from '#electron/engine/tools/diagnostics.ts';
import { createReferencesTool } from '#electron/engine/tools/references.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { fixedConfig } from './fixed-config.ts';
import type { Scratch } from './scratch.ts';
import { callTool, projectContext } from './unit.ts';

export const mockServerPath = resolve(import.meta.dirname, 'mock-language-server.ts');
export const pyrightPath = resolve(import.meta.dirname, '../../node_modules/.bin/pyright-langserver');
export const never = new AbortController().signal;
export const anyone = { signal: never, mayReveal: () => true };

/** An entry of the user's crush.json. */
export const entry = (fields: Partial<LspServerConfig>): LspServerConfig => ({
  env: {},
  disabled: false,
  origin: { kind: 'file', scope: 'user', file: 'crush.json' },
  ...fields,
});

export const mockServer = (place: Scratch, ...flags: string[]) =>
  entry({
    command: process.execPath,
    args: [mockServerPath, ...flags],
    filetypes: ['mock'],
    env: { ELECTRON_RUN_AS_NODE: '1', JOURNAL: place.path('../journal') },
  });

/** What the mock servers were told, of one kind. */
export const journal = (place: Scratch, kind: string) =>
  (place.exists('../journal') ? place.read('../journal') : '')
    .split('\n')
    .flatMap((line) => (line.startsWith(`${kind} `) ? [line.slice(kind.length + 1)] : []));

export const placesOf = (report?: DiagnosticsReport) => report?.items.map(({ path, line }) => `${path}:${line}`);

/** By file: its new text, null to delete it, or where it is moved from. */
type Texts = Record<string, string | null | { from: string }>;

/** The servers of a scratch project. They are waited for without end, so that a busy machine fails no test. */
export function openServers(
  place: Scratch,
  lsp: Record<string, LspServerConfig> = {},
  { trustsPrograms = false, waits = {} } = {},
) {
  const context = projectContext(place);
  const config = fixedConfig({ lsp }, { trustsPrograms });
  const servers = new LanguageServers(context, config, { view: 1e5, write: 1e5, asked: 1e5, project: 1e5, ...waits });
  onTestFinished(() => servers.close());
  const changesOf = (texts: Texts): FileChange[] =>
    Object.entries(texts).map(([file, text]) => {
      const from = typeof text === 'object' ? text?.from : undefined;
      const before = place.exists(from ?? file) ? place.bytes(from ?? file) : undefined;
      const after = typeof text === 'string' ? Buffer.from(text) : from ? before : undefined;
      return { path: place.path(file), from: from && place.path(from), before, after };
    });
  const tools = {
    diagnostics: createDiagnosticsTool(servers),
    references: createReferencesTool(servers),
    definition: createDefinitionTool(servers),
  };
  return {
    servers,
    config,
    context,
    view: (file: string) => servers.diagnose(place.path(file), never),
    preflight: (texts: Texts, signal = never) => servers.preflight(changesOf(texts), { ...anyone, signal }),
    write: async (texts: Texts) => {
      const changes = changesOf(texts);
      const baseline = await servers.baseline(changes, anyone);
      for (const { path, from, after } of changes) {
        if (after) place.write(path, after);
        if (from || !after) rmSync(from ?? path);
      }
      return baseline.compare(changes);
    },
    call: (name: keyof typeof tools, input: object, more: Partial<RunContext> = {}) =>
      callTool(tools[name], input, { root: place.root, ...more }),
  };
}
