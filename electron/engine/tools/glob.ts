import { join } from 'node:path';
import { z } from 'zod';
import { countOf } from '#shared/text.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { defineTool } from '../agent/tool.ts';
import { findFiles } from '../files/list-files.ts';
import { resolveLookAlike } from '../files/look-alikes.ts';
import { searchNotes } from '../files/ripgrep.ts';
import { fitLines, requireFolder } from './listing.ts';

const MAX_SHOWN = 300;

/** The plain folders at the front of a pattern that starts outside the folder searched. The gate must judge them. */
const LEADING_FOLDERS = /^(?=\/|~\/|\.\.\/|[a-z]:\/)[^*?[{]*\//i;

export const globTool = defineTool({
  name: 'glob',
  description: 'Finds files by a glob such as src/**/*.ts. One without a slash matches names at any depth.',
  input: z.object({
    pattern: z.string().min(1).max(1000),
    path: z.string().optional().describe('A folder; the project by default'),
  }),
  kind: 'search',
  uses: ['names'],
  prepare({ pattern, path: given }, { root }) {
    const folders = LEADING_FOLDERS.exec(pattern)?.[0];
    const base = resolveLookAlike(root, given || '.');
    const path = folders ? resolvePath(base, folders) : base;
    const glob = folders ? `/${pattern.slice(folders.length) || '*'}` : pattern;
    return {
      title: base === root ? pattern : `${pattern} in ${displayPath(root, base)}`,
      effects: [{ kind: 'read', path, reveals: 'names' }],
      async run(context) {
        requireFolder(path, displayPath(root, path));
        const { globMatcher } = await import('../files/glob-matcher.ts');
        const matches = globMatcher(glob);
        const wanted = (name: string) => matches(name) && context.mayReveal(join(path, name));
        const { files, ...outcome } = await findFiles({ root, path, signal: context.signal }, wanted);
        const names = files.slice(0, MAX_SHOWN).map((file) => displayPath(root, join(path, file)));
        const shown = fitLines(names, MAX_SHOWN);
        const summary = countOf(files.length, 'file');
        const notes = [
          files.length === 0 ? 'No files match. Links, and ignored and denied files, are left out.' : `${summary}.`,
          ...(shown.length < files.length ? [`Only the first ${shown.length} are shown: narrow the pattern.`] : []),
          ...searchNotes(outcome),
        ];
        return { content: [...shown, `[${notes.join(' ')}]`].join('\n'), metadata: { summary } };
      },
    };
  },
});
