import { z } from 'zod';
import { defineTool } from '../agent/tool.ts';
import type { Shell } from '../terminal/terminals.ts';
import { within } from '../terminal/within.ts';
import { laterResult } from './job-result.ts';

const DEFAULT_WAIT_SECONDS = 60;
const MAX_WAIT_SECONDS = 3600;

export const createJobOutputTool = (shell: Shell) =>
  defineTool({
    name: 'job_output',
    description: "Returns a background job's new output and its state.",
    input: z.object({
      shell_id: z.string(),
      wait: z
        .union([z.boolean(), z.number().min(0)], 'Expected true, false or a number of seconds.')
        .optional()
        .describe('First wait for it to end, for at most this many seconds (true: 60).'),
    }),
    schedule: 'read',
    prepare({ shell_id, wait }) {
      const job = shell.job(shell_id);
      const seconds = wait === true ? DEFAULT_WAIT_SECONDS : Math.min(wait || 0, MAX_WAIT_SECONDS);
      return {
        title: job.summary.command,
        effects: [],
        awaitsProgram: seconds > 0 && !job.isOver,
        async run({ signal }) {
          if (seconds > 0) await within(seconds * 1000, job.ended, signal);
          return laterResult(job);
        },
      };
    },
  });
