import { z } from 'zod';
import { countOf } from '#shared/text.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { defineTool, type PreparedCall, type RunContext } from '../agent/tool.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import { filesWithWords } from '../lsp/name-occurrences.ts';
import type { SymbolSearch } from '../lsp/symbols.ts';
import { statInProject } from './diagnostics.ts';
import { symbolInput } from './symbol-tool.ts';
import { listNames, writesOf } from './whole-files.ts';

const input = z.object({
  symbol: symbolInput.shape.symbol,
  new_name: z.string().trim().min(1).max(200),
  path: symbolInput.shape.path,
});

/** A language server takes any text for a name, and writes it into every file. */
const NAME = /^[#@$]?[\p{L}_$][\p{L}\p{N}_$'?!-]*$/u;

function whyNotOne(symbol: string, { symbols, gaps }: SymbolSearch, root: string, context: RunContext): string {
  if (gaps.length > 0) return `${symbol} was not renamed. ${gaps.join(' ')}`;
  if (symbols.length === 0) return `No symbol named ${symbol} was found.`;
  const places = symbols
    .map(({ definitions, foundAt }) => definitions[0] ?? foundAt)
    .filter(({ path }) => context.mayReveal(path))
    .map(({ path, line }) => `${displayPath(root, path)}:${line}`);
  return `${symbols.length} symbols are named ${symbol}: ${places.join(', ')}. Pass path, or qualify the name.`;
}

export const createRenameTool = (servers: LanguageServers) =>
  defineTool({
    name: 'rename',
    description: 'Renames a symbol wherever it is used, through the language server. Needs no view first.',
    input,
    kind: 'edit',
    needsSavedFiles: true,
    async prepare({ symbol, new_name, path }, { root, signal }): Promise<PreparedCall> {
      if (!NAME.test(new_name)) throw new Error('new_name must be a plain name, with no qualifier.');
      const scope = resolvePath(root, path || '.');
      const title = `${symbol} → ${new_name}`;
      const read = { kind: 'read', path: scope, named: path, reveals: 'content' } as const;
      // What the search found is told only once the gate has allowed that read.
      const failing = (run: PreparedCall['run']) => ({ title, effects: [read], run });
      try {
        statInProject(root, scope);
        const search = await servers.findRenamable(symbol, scope, signal);
        const [found, other] = search.symbols;
        if (!found || other || search.gaps.length > 0)
          return failing((context) => Promise.reject(new Error(whyNotOne(symbol, search, root, context))));
        const writes = await writesOf(root, await servers.renameEdits(found, new_name, signal), found.name);
        if (writes.length === 0) throw new Error(`${symbol} has that name already.`);
        return {
          title,
          effects: [read, ...writes],
          async run(context) {
            const changed = listNames(
              root,
              writes.map((write) => write.path),
            );
            const holding = await filesWithWords({ root, path: root }, [found.name]);
            const left = holding.filter((file) => context.mayReveal(file));
            const rest = ` The old name still occurs in ${listNames(root, left)}, perhaps as an alias, a namesake or plain text.`;
            return {
              content: `Renamed ${found.name} to ${new_name} in ${changed}.${left.length > 0 ? rest : ''}`,
              metadata: { summary: countOf(writes.length, 'file') },
            };
          },
        };
      } catch (error) {
        return failing(() => Promise.reject(error));
      }
    },
  });
