// What the language servers are asked about a call, and on whose behalf.
import type { Asker } from '../../lsp/language-servers.ts';
import type { Turn } from '../turn.ts';

export const askerOf = (turn: Turn, signal = turn.signal): Asker => ({
  signal,
  mayReveal: (path) => turn.services.gate.mayReveal('diagnostics', path, 'content', turn.actor()),
});
