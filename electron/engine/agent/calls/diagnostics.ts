// What the language servers are asked about a call, and what the model hears of it.
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { logError } from '../../../base/log.ts';
import type { Chain } from '../../checkpoints/chains.ts';
import { isLink, sameVersion } from '../../checkpoints/versions.ts';
import { type FileChange, sameBytes } from '../../files/file-change.ts';
import type { Asker } from '../../lsp/language-servers.ts';
import type { Turn } from '../turn.ts';

/** More than this is a checkout or a generator's run, whose check would hold up the turn. */
const MAX_PROGRAM_CHANGES = 200;

export const askerOf = (turn: Turn, signal = turn.signal): Asker => ({
  signal,
  mayReveal: (path) => turn.services.gate.mayReveal('diagnostics', path, 'content', turn.actor()),
});

/** A new file with the bytes of a deleted one was moved, and its problems are not new. */
function withMoves(changes: FileChange[]): FileChange[] {
  const deleted = new Set(changes.filter(({ after }) => !after));
  const others = changes
    .filter(({ after }) => after)
    .map((change) => {
      const source = change.before ? undefined : deleted.values().find(({ before }) => sameBytes(before, change.after));
      return source && deleted.delete(source) ? { ...change, from: source.path, before: source.before } : change;
    });
  return [...others, ...deleted];
}

/** What a command or an MCP tool broke or mended by the files that it changed. Nothing, if it did neither. */
export async function brokenByProgram(turn: Turn, callId = ''): Promise<DiagnosticsReport | undefined> {
  const { checkpoints, lsp } = turn.services;
  const call = turn.transcript.find(callId);
  if (call?.kind !== 'call' || !call.changes?.files.length || turn.signal.aborted) return undefined;
  const asker = askerOf(turn);
  const isChangedFile = ({ path, before, after }: Chain) =>
    !sameVersion(before, after) && ![before, after].some((side) => side && isLink(side)) && asker.mayReveal(path);
  const chains = checkpoints.changes.chains([turn.id()], { callId });
  const covered = new Set(lsp.covered(chains.map(({ path }) => path)));
  if (covered.size > MAX_PROGRAM_CHANGES) return undefined;
  const loading = chains
    .filter((chain) => covered.has(chain.path) && isChangedFile(chain))
    .map(async (chain) => ({ path: chain.path, ...(await checkpoints.changes.bytes(chain)) }));
  const changes = await Promise.all(loading).catch((error: unknown) =>
    logError('Reading what a command changed', error),
  );
  const report = changes ? await lsp.reportSaved(withMoves(changes), asker) : undefined;
  return report?.items.length || report?.change?.mended || report?.state === 'timed-out' ? report : undefined;
}

/** That a server is missing, or waits for trust, is said once in a chat, unless the model asks for diagnostics. */
export function withoutOldNews(turn: Turn, callId: string, result: ToolResult): ToolResult {
  const { diagnostics, ...rest } = result;
  if (diagnostics?.state !== 'unavailable' || diagnostics.items.length > 0) return result;
  const { reason } = diagnostics;
  const isLasting = turn.services.lsp
    .statuses()
    .some(({ state, detail }) => (state === 'missing' || state === 'untrusted') && detail === reason);
  const calls = turn.transcript.items.filter((item) => item.kind === 'call');
  const wasAsked = calls.some(({ id, name }) => id === callId && name === 'diagnostics');
  return isLasting && !wasAsked && calls.some((call) => call.result?.diagnostics?.reason === reason) ? rest : result;
}
