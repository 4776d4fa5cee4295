// What `references` and `definition` share.
import { z } from 'zod';
import { countOf, ellipsize } from '#shared/text.ts';
import { displayPath, isInside, resolvePath } from '../../base/paths.ts';
import { defineTool } from '../agent/tool.ts';
import { readSource } from '../lsp/disk.ts';
import { linesOf } from '../lsp/findings.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import type { FoundSymbol, SourceLocation, SymbolQuery } from '../lsp/symbols.ts';
import { statInProject } from './diagnostics.ts';

const MAX_LINE_LENGTH = 200;

/** Shows places, and of their files only what the model may see unasked. */
export interface PlaceReader {
  nameOf(place: SourceLocation): string;
  mayShow(place: SourceLocation): boolean;
  /** Numbered lines, from that of the place. */
  lines(place: SourceLocation, count: number): Promise<string[]>;
}

function placeReader(root: string, mayReveal: (path: string) => boolean): PlaceReader {
  const files = new Map<string, string[]>();
  return {
    nameOf: ({ path }) => displayPath(root, path),
    mayShow({ path }) {
      const real = resolvePath(root, path);
      return isInside(root, real) && mayReveal(real);
    },
    async lines({ path, line }, count) {
      const all = files.get(path) ?? linesOf(((await readSource(path)) ?? '').trimEnd());
      files.set(path, all);
      return all
        .slice(line - 1, line - 1 + count)
        .map((text, index) => `  ${line + index}: ${ellipsize(text.trimEnd(), MAX_LINE_LENGTH)}`);
    },
  };
}

export const symbolInput = z.object({
  symbol: z.string().trim().min(1).max(200).describe('Such as total or Cart.total'),
  path: z.string().optional().describe('A file or folder that declares or uses it'),
});

interface SymbolTool {
  name: SymbolQuery['want'];
  description: string;
  present(symbol: string, found: FoundSymbol[], reader: PlaceReader): Promise<{ sections: string[]; summary: string }>;
}

export const createSymbolTool = (servers: LanguageServers, tool: SymbolTool) =>
  defineTool({
    name: tool.name,
    description: tool.description,
    input: symbolInput,
    kind: 'search',
    prepare({ symbol, path }, { root }) {
      const scope = resolvePath(root, path || '.');
      return {
        title: symbol,
        effects: [{ kind: 'read', path: scope, reveals: 'content' }],
        async run(context) {
          statInProject(root, scope);
          const mayReveal = (file: string) => file === scope || context.mayReveal(file);
          const { symbols, gaps } = await servers.findSymbol(
            { want: tool.name, symbol, scope, mayReveal },
            context.signal,
          );
          if (symbols.length === 0 && gaps.length > 0) {
            return {
              content: `${symbol} could not be looked up. ${gaps.join(' ')} Try grep.`,
              metadata: { summary: 'unavailable' },
              failed: true,
            };
          }
          if (symbols.length === 0) {
            const where = scope === root ? 'the project' : displayPath(root, scope);
            return { content: `No symbol named ${symbol} was found in ${where}.`, metadata: { summary: 'not found' } };
          }
          const { sections, summary } = await tool.present(symbol, symbols, placeReader(root, mayReveal));
          const intro =
            symbols.length > 1 ? [`${countOf(symbols.length, 'different symbol')} are named ${symbol}.`] : [];
          const caveat = gaps.length > 0 ? [`This may be incomplete. ${gaps.join(' ')}`] : [];
          return { content: [...intro, ...sections, ...caveat].join('\n\n'), metadata: { summary } };
        },
      };
    },
  });
