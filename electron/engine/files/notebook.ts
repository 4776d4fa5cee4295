// Jupyter notebooks are JSON, in which each line of a cell is a string of its own.
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { cutMiddle } from '#shared/text.ts';
import type { Edit } from './splice.ts';

const MAX_OUTPUT_LENGTH = 2000;

const text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]);
const outputSchema = z.object({
  text: text.optional(),
  data: z.record(z.string(), text.catch('')).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
});
const notebookSchema = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: text, outputs: z.array(outputSchema).default([]) })),
});

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

function describeOutput({ text: printed, data = {}, ename, evalue }: z.infer<typeof outputSchema>): string {
  const others = Object.keys(data).filter((type) => type !== 'text/plain');
  const parts = [
    printed,
    data['text/plain'],
    ename && `${ename}: ${evalue}`,
    others.length > 0 && `[${others.join(', ')} not shown]`,
  ];
  return cutMiddle(stripVTControlCharacters(parts.filter(Boolean).join('\n')).trimEnd(), MAX_OUTPUT_LENGTH);
}

/** Each cell with its outputs. Nothing for a file that is no notebook after all. */
export function cellsOf(json: string): string[] | undefined {
  try {
    return notebookSchema
      .safeParse(JSON.parse(json))
      .data?.cells.map(({ cell_type, source, outputs }, index) =>
        [
          `--- cell ${index + 1}, ${cell_type}`,
          source.trimEnd(),
          ...outputs.flatMap((output) => ['--- output', describeOutput(output)]),
        ].join('\n'),
      );
  } catch {
    // A merge conflict is the usual cause, and the file's own lines show it.
    return undefined;
  }
}

/** An edit of a cell's text, as an edit of the file's. */
export function inNotebookForm(json: string, edit: Edit): Edit {
  const indent = /"source": ?\[\r?\n([ \t]*)"/.exec(json)?.[1];
  const escaped = (cellText: string) => {
    const lines = cellText.split(/\r?\n/).map((line) => JSON.stringify(line).slice(1, -1));
    return lines.join(indent === undefined ? '\\n' : `\\n",\n${indent}"`);
  };
  return { ...edit, old_string: escaped(edit.old_string), new_string: escaped(edit.new_string) };
}
