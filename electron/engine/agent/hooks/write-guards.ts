// A hook that guards `edit` or `write` was written for agents that have no `rename`, `move` or `delete`.
import { type Action, isFileEffect } from '../../permissions/effects.ts';
import type { Turn } from '../turn.ts';
import { type HookReport, hooksFor, runHooks } from './run-hooks.ts';

const EVENT = 'PreToolUse';
const GUARDED_TOOLS = ['write', 'edit'];

/** Shows such hooks each file that another tool would change, as a call of theirs. Gives only their first objection. */
export async function objectionsOfWriteGuards(turn: Turn, action: Action): Promise<HookReport[]> {
  if ([...GUARDED_TOOLS, 'multiedit'].includes(action.tool)) return [];
  const changes = action.effects.filter(isFileEffect);
  const heard = new Set(changes.length > 0 ? hooksFor(turn, EVENT, action) : []);
  let doubts: HookReport[] = [];
  for (const path of changes.flatMap((change) => (change.kind === 'move' ? [change.from, change.path] : change.path))) {
    const asked = new Set(heard);
    for (const tool of GUARDED_TOOLS) {
      const asWrite: Action = { tool, effects: [{ kind: 'write', path, after: Buffer.of() }] };
      const hooks = hooksFor(turn, EVENT, asWrite).filter((hook) => !asked.has(hook));
      for (const hook of hooks) asked.add(hook);
      const reports = await runHooks(turn, hooks, {
        event: EVENT,
        call: { action: asWrite, input: { file_path: path } },
      });
      const objections = reports
        .filter(({ decision, failure }) => failure || decision === 'deny' || decision === 'ask')
        .map(({ speaker, decision, reason, failure }) => ({ speaker, decision, reason, failure }));
      if (objections.some(({ decision }) => decision === 'deny')) return objections;
      if (doubts.length === 0) doubts = objections;
    }
  }
  return doubts;
}
