import { z } from 'zod';
import { NO_OUTPUT_YET } from '#shared/command-call.ts';
import { resolvePath } from '../../base/paths.ts';
import { endsInTime } from '../../base/timeout.ts';
import { defineTool } from '../agent/tool.ts';
import type { Terminals } from '../terminal/terminals.ts';
import { jobResult } from './job-result.ts';

/** Linux passes no longer string to a program. */
const MAX_COMMAND_BYTES = 128_000;
const DEFAULT_SECONDS = 60;
const MAX_SECONDS = 3600;

const input = z.object({
  command: z
    .string()
    .refine((text) => text.trim() !== '', 'The command is empty.')
    .refine((text) => !text.includes('\0'), 'A command cannot hold a NUL character.')
    .refine(
      (text) => Buffer.byteLength(text) <= MAX_COMMAND_BYTES,
      'A command can be 128 kB at most. Put long text in a file.',
    ),
  description: z.string().default('').describe('What it does, in a few words. Always give it: the user reads it.'),
  working_dir: z.string().optional(),
  run_in_background: z.boolean().optional().describe('For servers and watchers.'),
  auto_background_after: z.number().min(0).optional().describe('Seconds until it becomes a background job (60).'),
  outside_sandbox: z.boolean().optional().describe('Only if a sandbox would stop it. Asks the user first.'),
});

export const createBashTool = (terminals: Terminals) =>
  defineTool({
    name: 'bash',
    description:
      'Runs a command in a new bash, in the project root or working_dir: no cd or export carries over. ' +
      'Returns the output (both ends, if long) and the exit code. There is no pager or editor, and you cannot type input.',
    input,
    kind: 'command',
    prepare({ command, description, working_dir, outside_sandbox, ...timing }, { root, chatId }) {
      const cwd = working_dir ? resolvePath(root, working_dir) : root;
      const seconds = timing.run_in_background
        ? 0
        : Math.min(timing.auto_background_after || DEFAULT_SECONDS, MAX_SECONDS);
      return {
        title: command,
        effects: [{ kind: 'command', command, description, cwd, outside: outside_sandbox }],
        async run({ execution: { wrapper, env, confine, closesInput }, signal, report }) {
          const job = await terminals.start(
            { chatId, command, description, cwd, wrapper, env, confine, closesInput },
            signal,
          );
          report({ shellId: job.id });
          if (seconds > 0) await endsInTime(job.returned, { ms: seconds * 1000, signal });
          if (signal.aborted) await job.stop('user');
          job.moveToBackground('model');
          // A job that is being stopped does not go to the background.
          if (job.stoppedBy) await job.ended;

          const handle = job.backgroundedBy ? ` It is a background job, shell_id: ${job.id}` : '';
          const failed = job.state === 'stopped' || Boolean(job.exitCode);
          const { content, metadata } = await jobResult(job, job.isOver ? '(no output)' : NO_OUTPUT_YET);
          const { startedAt, endedAt } = job.summary;
          const milliseconds = endedAt && endedAt - startedAt;
          return { content: content + handle, metadata: { ...metadata, shellId: job.id, milliseconds }, failed };
        },
      };
    },
  });
