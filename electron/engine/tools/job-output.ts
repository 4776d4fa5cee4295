import { z } from 'zod';
import { endsInTime } from '../../base/timeout.ts';
import { defineTool } from '../agent/tool.ts';
import type { Terminals } from '../terminal/terminals.ts';
import { jobResult } from './job-result.ts';

const DEFAULT_WAIT_SECONDS = 60;
const MAX_WAIT_SECONDS = 3600;

export const createJobOutputTool = (terminals: Terminals) =>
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
    kind: 'other',
    prepare({ shell_id, wait }) {
      const job = terminals.job(shell_id);
      const seconds = wait === true ? DEFAULT_WAIT_SECONDS : Math.min(wait || 0, MAX_WAIT_SECONDS);
      return {
        title: job.summary.command,
        effects: seconds > 0 && !job.isOver ? [{ kind: 'job', action: 'await' }] : [],
        async run({ signal }) {
          if (seconds > 0) await endsInTime(job.ended, { ms: seconds * 1000, signal });
          return jobResult(job);
        },
      };
    },
  });
