import { basename, relative, sep } from 'node:path';
import { z } from 'zod';
import { displayPath } from '../../base/paths.ts';
import { defineTool } from '../agent/tool.ts';
import { resolveLookAlike } from '../files/look-alikes.ts';
import { searchNotes } from '../files/ripgrep.ts';
import { matchingFiles, matchingLines } from './grep-results.ts';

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
    context: z.int().min(0).max(100).optional().describe('Lines to show around each match'),
    files_only: z.boolean().optional(),
  }),
  kind: 'search',
  uses: ['content', 'tree'],
  prepare({ pattern, path: given, include, literal_text, context: margin = 0, files_only }, { root }) {
    const path = resolveLookAlike(root, given || '.');
    const args = ['--crlf'];
    // As a file type, since ripgrep's --glob would bring ignored files back.
    if (include && /^[\w*.-]*(\{[\w.,-]+\})?$/.test(include)) args.push(`--type-add=only:${include}`, '--type=only');
    args.push(...patternOptions(pattern, literal_text));

    return {
      title: path === root ? pattern : `${pattern} in ${displayPath(root, path)}`,
      effects: [{ kind: 'read', path, named: given, reveals: 'content' }],
      async run(context) {
        const included = include ? (await import('../files/glob-matcher.ts')).globMatcher(include) : () => true;
        // A file that was asked for by name has been through the gate itself.
        const wanted = (file: string) =>
          file === path
            ? included(basename(file)) || included(displayPath(root, file))
            : (included(relative(path, file).replaceAll(sep, '/')) || included(displayPath(root, file))) &&
              context.mayReveal(file);

        const search = { root, path, signal: context.signal };
        const { lines, summary, notes, outcome } = await (files_only
          ? matchingFiles(search, args, wanted)
          : matchingLines(search, args, wanted, margin));
        const footer = `[${[...notes, ...searchNotes(outcome), ...(lines.length === 0 ? [UNSEARCHED] : [])].join(' ')}]`;
        return { content: [...lines, footer].join('\n'), metadata: { summary } };
      },
    };
  },
});
