import { join } from 'node:path';
import { z } from 'zod';
import { countOf } from '#shared/text.ts';
import { displayPath } from '../../base/paths.ts';
import { defineTool } from '../agent/tool.ts';
import { findFiles } from '../files/list-files.ts';
import { resolveLookAlike } from '../files/look-alikes.ts';
import { searchNotes } from '../files/ripgrep.ts';
import { drawTree } from '../files/tree.ts';
import { requireFolder } from './listing.ts';

export const lsTool = defineTool({
  name: 'ls',
  description: 'Shows a folder as a tree, without ignored files.',
  input: z.object({
    path: z.string().optional().describe('The project by default'),
    depth: z.int().nonnegative().optional().describe('Levels to show'),
    ignore: z.array(z.string().max(1000)).max(100).optional().describe('Globs to leave out'),
  }),
  kind: 'search',
  label: 'List',
  uses: ['names'],
  prepare({ path: given, depth, ignore = [] }, { root }) {
    const path = resolveLookAlike(root, given || '.');
    const title = displayPath(root, path);
    return {
      title,
      effects: [{ kind: 'read', path, reveals: 'names' }],
      async run(context) {
        requireFolder(path, title);
        const { globMatcher } = await import('../files/glob-matcher.ts');
        const skipped = ignore.flatMap((glob) => glob.replace(/\/$/, '') || []).map((glob) => globMatcher(glob));
        const { files, ...outcome } = await findFiles({ root, path, signal: context.signal });
        const { lines, shown, ignored } = await drawTree({
          folder: path,
          files,
          complete: !outcome.stopped,
          depth: depth || Infinity,
          skips: (entry) => skipped.some((matches) => matches(entry)) || !context.mayReveal(join(path, entry)),
        });
        const notes = [
          ...(shown === 0 && ignored === 0 ? ['The folder is empty.'] : []),
          ...(ignored > 0 ? [`${countOf(ignored, 'ignored entry', 'ignored entries')} left out.`] : []),
          ...searchNotes(outcome),
        ];
        return {
          content: [`${title}/`, ...lines.map((line) => `  ${line}`), ...notes.map((note) => `[${note}]`)].join('\n'),
          metadata: { summary: countOf(shown, 'entry', 'entries') },
        };
      },
    };
  },
});
