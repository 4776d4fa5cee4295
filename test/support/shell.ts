import { onTestFinished } from 'vitest';
import { Terminals } from '#electron/engine/terminal/terminals.ts';
import { createBashTool } from '#electron/engine/tools/bash.ts';
import { createJobKillTool } from '#electron/engine/tools/job-kill.ts';
import { createJobOutputTool } from '#electron/engine/tools/job-output.ts';
import { callTool, projectContext, scratch } from './unit.ts';

/** A real shell and its tools in a scratch project. `attended` stands for a window. */
export function openShell({ attended = false, env = {} } = {}) {
  const place = scratch();
  Object.assign(place.env, env);
  const context = projectContext(place, { capabilities: { showsTerminals: attended } });
  const shell = new Terminals(context);
  onTestFinished(() => shell.close());
  const { root } = place;
  return {
    place,
    shell,
    events: context.events,
    bash: (command: string, input = {}, more = {}) =>
      callTool(createBashTool(shell), { command, description: 'Test', ...input }, { root, ...more }),
    output: (shell_id, wait?) => callTool(createJobOutputTool(shell), { shell_id, wait }, { root }),
    kill: (shell_id) => callTool(createJobKillTool(shell), { shell_id }, { root }),
    /** The command started last. */
    latest: () => shell.list().at(-1),
  };
}
