import { z } from 'zod';
import type { ToolResult } from '#shared/tool-result.ts';
import { resolvePath } from '../../base/paths.ts';
import { endsInTime } from '../../base/timeout.ts';
import { defineTool, Refusal, type RunContext } from '../agent/tool.ts';
import type { Execution } from '../permissions/effects.ts';
import type { Job, JobRequest } from '../terminal/job.ts';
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
});

type Request = Omit<JobRequest, 'wrapper' | 'env' | 'confined'>;

async function attempt(
  terminals: Terminals,
  request: Request,
  seconds: number,
  { wrapper, env, confined, confine }: Execution,
  context: RunContext,
): Promise<{ job: Job; result: ToolResult }> {
  const job = await terminals.start({ ...request, wrapper, env, confined, confine }, context.signal);
  context.report({ shellId: job.id });
  if (seconds > 0) await endsInTime(job.returned, { ms: seconds * 1000, signal: context.signal });
  if (context.signal.aborted) await job.stop('user');
  job.moveToBackground('model');
  // A job that is being stopped does not go to the background.
  if (job.stoppedBy) await job.ended;

  const handle = job.backgroundedBy ? ` It is a background job, shell_id: ${job.id}` : '';
  const failed = job.state === 'stopped' || Boolean(job.exitCode);
  const { content, metadata } = await jobResult(job, job.isOver ? '(no output)' : '(no output yet)');
  return { job, result: { content: content + handle, metadata: { ...metadata, shellId: job.id }, failed } };
}

export const createBashTool = (terminals: Terminals) =>
  defineTool({
    name: 'bash',
    description:
      'Runs a command in a new bash, in the project root or working_dir: no cd or export carries over. ' +
      'Returns the output (both ends, if long) and the exit code. There is no pager or editor, and you cannot type input.',
    input,
    kind: 'command',
    prepare({ command, description, working_dir, run_in_background, auto_background_after }, { root, chatId }) {
      const cwd = working_dir ? resolvePath(root, working_dir) : root;
      const effect = { kind: 'command', command, description, cwd } as const;
      const request = { chatId, command, description, cwd };
      const seconds = run_in_background ? 0 : Math.min(auto_background_after || DEFAULT_SECONDS, MAX_SECONDS);
      return {
        title: command,
        effects: [effect],
        async run(context) {
          const earlier = context.execution.confined ? terminals.blockedRunOf(request) : undefined;
          const { job, result } = earlier
            ? { job: earlier, result: { content: 'It failed in the sandbox before.', metadata: {}, failed: true } }
            : await attempt(terminals, request, seconds, context.execution, context);
          if (!job.isBlocked) return result;
          job.seemsBlocked = false;
          context.report({ shellId: job.id });

          let outside: Execution;
          try {
            outside = await context.authorize({ ...effect, unconfined: true });
          } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            const note = `The sandbox may have stopped it, and it was not run outside: ${error.message}`;
            return { ...result, content: `${result.content}\n${note}` };
          }
          await job.stop('app');
          job.isEndReported = true;
          const again = (await attempt(terminals, request, seconds, outside, context)).result;
          return {
            ...again,
            content: `${again.content}\nThis is a second run, outside the sandbox, which stopped the first.`,
          };
        },
      };
    },
  });
