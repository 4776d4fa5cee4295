import { countOf } from '#shared/text.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import type { FoundSymbol } from '../lsp/symbols.ts';
import { createSymbolTool, type PlaceReader } from './symbol-tool.ts';

const MAX_LINES = 200;

async function listReferences(
  symbol: string,
  { definitions: [definition], references }: FoundSymbol,
  reader: PlaceReader,
  maxLines: number,
): Promise<string> {
  const shown = references
    .filter((place) => reader.mayShow(place))
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  const lines = shown.filter(
    ({ path, line }, index) => shown[index - 1]?.path !== path || shown[index - 1]?.line !== line,
  );
  const files = new Set(shown.map(({ path }) => path));
  const origin =
    definition && reader.mayShow(definition) ? `, defined at ${reader.nameOf(definition)}:${definition.line}` : '';
  const output = [`${symbol}${origin}: ${countOf(shown.length, 'reference')} in ${countOf(files.size, 'file')}`];
  for (const [name, places] of Map.groupBy(lines.slice(0, maxLines), (place) => reader.nameOf(place))) {
    output.push(name);
    for (const place of places) output.push(...(await reader.lines(place, 1)));
  }
  if (lines.length > maxLines) output.push(`[${countOf(lines.length - maxLines, 'more line')} left out]`);
  if (shown.length < references.length)
    output.push(`[${references.length - shown.length} more outside the project or in protected files]`);
  return output.join('\n');
}

export const createReferencesTool = (servers: LanguageServers) =>
  createSymbolTool(servers, {
    name: 'references',
    description:
      'Every use of a symbol in the project, from the language server: unlike grep, no namesakes or comments.',
    async present(symbol, found, reader) {
      const share = Math.floor(MAX_LINES / found.length);
      return {
        sections: await Promise.all(found.map((one) => listReferences(symbol, one, reader, share))),
        summary: countOf(found.flatMap(({ references }) => references).length, 'reference'),
      };
    },
  });
