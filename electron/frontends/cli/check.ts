import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import type { TrialResult } from '#shared/api/permissions.ts';
import { messageOf } from '#shared/text.ts';
import { decodeText } from '../../base/text.ts';
import { openEngine } from '../../engine/api/engine.ts';
import { checkSettings, createContext } from './open-project.ts';
import { type CheckOptions, UsageError } from './options.ts';
import { createTextPrinter, printJson, printLine } from './printer.ts';

const callSchema = z.object({
  command: z.string().refine((text) => text.trim() !== '', 'It is empty.'),
  working_dir: z.string().nullish(),
});

function parseCall(line: string, number: number): z.infer<typeof callSchema> {
  try {
    return callSchema.parse(JSON.parse(line));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? [...issue.path, issue.message].join(': ') : messageOf(error);
    throw new UsageError(`Line ${number} is not of the form {"command": "…", "working_dir": "…"}. ${cause}`);
  }
}

/** All are read before any is judged, so that a bad line leaves no partial answer. */
async function readCalls(): Promise<z.infer<typeof callSchema>[]> {
  const lines = decodeText(await buffer(process.stdin)).split('\n');
  return lines.flatMap((line, index) => (line.trim() ? [parseCall(line, index + 1)] : []));
}

function print({ outcome, sandboxed, reason, offer }: TrialResult, json: boolean): void {
  if (json) return printJson({ outcome, sandboxed, reason, offer });
  const place = outcome === 'refuse' ? '' : sandboxed ? ', in the sandbox' : ', outside the sandbox';
  printLine(`${outcome}${place}: ${reason}${offer ? ` Allow all would cover ${offer}.` : ''}`);
}

/** Prints the verdict that each command would get in a new chat. */
export async function check({ command, cwd, mode, trust, json }: CheckOptions): Promise<'done'> {
  const calls = command === undefined ? await readCalls() : [{ command }];
  const context = createContext(cwd, createTextPrinter());
  const engine = await openEngine(context, { trust, onlyJudges: true });
  try {
    await checkSettings(engine, context, mode);
    for (const { command: text, working_dir } of calls) {
      const trial = { tool: 'bash', text, folder: working_dir ?? undefined, mode } as const;
      print(await engine.request('permissions.try', trial), json);
    }
  } finally {
    await engine.close();
    context.database.close();
  }
  return 'done';
}
