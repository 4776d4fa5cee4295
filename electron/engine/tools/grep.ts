import { basename, relative, sep } from 'node:path';
import { z } from 'zod';
import { countOf, ellipsize } from '#shared/text.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { defineTool } from '../agent/tool.ts';
import { ripgrep, searchNotes } from '../files/ripgrep.ts';
import { fitLines } from './listing.ts';

const MAX_SHOWN = 200;
const MAX_COUNTED = 10_000;
const MAX_COLUMNS = 500;

/** `path NUL number : text`, after any of ripgrep's remarks on binary files. */
// oxlint-disable-next-line no-control-regex -- NUL ends the path.
const MATCH = /(?:[^\0\n]*binary file[^\0\n]*offset \d+\)\n)*([^\0]+)\0(\d+):([^\n]*)\n/gy;

/** Said whether or not such a file matched: otherwise a secret could be guessed piece by piece. */
const UNSEARCHED = 'Ignored, binary, secret and denied files are left out.';

/** Ripgrep's options for a pattern, in which a line break stands for LF and CRLF alike. */
function patternOptions(pattern: string, isLiteral = false): string[] {
  const source = isLiteral ? pattern.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&') : pattern;
  // Other escapes and whole classes are matched only to be passed over.
  const regexp = source.replace(/(\\n|\r?\n)|\\.|\[(?:\\.|[^\\\]])*\]/gs, (found, lineBreak) =>
    lineBreak ? '(?:\\r?\\n)' : found,
  );
  const spansLines = regexp !== source || regexp.includes('\n');
  return ['--engine=auto', ...(spansLines ? ['--multiline'] : []), `--regexp=${regexp}`];
}

export const grepTool = defineTool({
  name: 'grep',
  description: 'Searches the contents of files with a ripgrep regular expression. Skips ignored and binary files.',
  input: z.object({
    pattern: z.string().min(1).max(10_000),
    path: z.string().optional().describe('A folder or file; the project by default'),
    include: z.string().max(1000).optional().describe('A glob of the files to search, such as *.{ts,tsx}'),
    literal_text: z.boolean().optional().describe('Take the pattern as plain text'),
  }),
  kind: 'search',
  uses: ['content', 'tree'],
  prepare({ pattern, path: given, include, literal_text }, { root }) {
    const path = resolvePath(root, given || '.');
    const args = [
      '--line-number',
      '--with-filename',
      '--crlf',
      `--max-columns=${MAX_COLUMNS}`,
      '--max-columns-preview',
    ];
    // As a file type, since ripgrep's --glob would bring ignored files back.
    if (include && /^[\w*.-]*(\{[\w.,-]+\})?$/.test(include)) args.push(`--type-add=only:${include}`, '--type=only');
    args.push(...patternOptions(pattern, literal_text));

    return {
      title: path === root ? pattern : `${pattern} in ${displayPath(root, path)}`,
      effects: [{ kind: 'read', path, named: given, reveals: 'content' }],
      async run(context) {
        const included = include ? (await import('../files/ignore-rules.ts')).globMatcher(include) : () => true;
        // A file that was asked for by name has been through the gate itself.
        const wanted = (file: string) =>
          file === path
            ? included(basename(file)) || included(displayPath(root, file))
            : (included(relative(path, file).replaceAll(sep, '/')) || included(displayPath(root, file))) &&
              context.mayReveal(file);

        const files = new Map<string, string[] | undefined>();
        let count = 0;
        const outcome = await ripgrep({ root, path, signal: context.signal }, args, MATCH, (file, [, , line, text]) => {
          if (!files.has(file)) files.set(file, wanted(file) ? [] : undefined);
          const lines = files.get(file);
          lines?.push(`${line}:${ellipsize(text!.replace(/\r$/, ''), MAX_COLUMNS)}`);
          return !lines || ++count < MAX_COUNTED;
        });

        const matching = [...files.keys()].filter((file) => files.get(file)).sort();
        const all = matching.flatMap((file) => {
          const name = displayPath(root, file);
          return files.get(file)!.map((line) => `${name}:${line}`);
        });
        const shown = fitLines(all, MAX_SHOWN);
        const summary = countOf(count, 'match', 'matches');
        const notes = [
          count === 0 ? 'No matches.' : `${summary} in ${countOf(matching.length, 'file')}.`,
          ...(shown.length < count ? [`Only the first ${shown.length} are shown: narrow the search.`] : []),
          ...searchNotes(outcome),
          UNSEARCHED,
        ];
        return { content: [...shown, `[${notes.join(' ')}]`].join('\n'), metadata: { summary } };
      },
    };
  },
});
