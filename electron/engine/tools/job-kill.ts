import { z } from 'zod';
import { defineTool } from '../agent/tool.ts';
import type { Terminals } from '../terminal/terminals.ts';
import { jobResult } from './job-result.ts';

export const createJobKillTool = (terminals: Terminals) =>
  defineTool({
    name: 'job_kill',
    description: 'Ends a background job and every process that it started.',
    input: z.object({ shell_id: z.string() }),
    kind: 'other',
    prepare({ shell_id }) {
      const job = terminals.job(shell_id);
      return {
        title: job.summary.command,
        effects: [{ kind: 'job', action: 'stop' }],
        async run() {
          await job.stop('model');
          return jobResult(job);
        },
      };
    },
  });
