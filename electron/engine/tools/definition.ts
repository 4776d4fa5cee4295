import { countOf } from '#shared/text.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import { createSymbolTool } from './symbol-tool.ts';

const LINES_SHOWN = 8;
const MAX_PLACES = 20;

export const createDefinitionTool = (servers: LanguageServers) =>
  createSymbolTool(servers, {
    name: 'definition',
    description: 'Where a symbol is defined, with its first lines, from the language server.',
    async present(_, found, reader) {
      const places = found.flatMap(({ definitions }) => definitions);
      const sections = places.slice(0, MAX_PLACES).map(async (place) => {
        const where = `${reader.nameOf(place)}:${place.line}`;
        if (!reader.mayShow(place)) return `${where} (outside the project or protected, so not shown)`;
        return [where, ...(await reader.lines(place, LINES_SHOWN))].join('\n');
      });
      const rest = places.length > MAX_PLACES ? [`[${places.length - MAX_PLACES} more left out]`] : [];
      return { sections: [...(await Promise.all(sections)), ...rest], summary: countOf(places.length, 'definition') };
    },
  });
