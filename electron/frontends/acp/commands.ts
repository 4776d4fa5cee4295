// Lathe's own slash commands. They stand in for the window's buttons.
import { type AvailableCommand, RequestError } from '@agentclientprotocol/sdk';
import type { ChatState } from '#shared/chat.ts';
import { MODES } from '#shared/permissions.ts';
import { openPlan } from '#shared/plan.ts';
import type { Engine } from '../../engine/api/engine.ts';

const WORKING_MODES = MODES.filter((mode) => mode !== 'plan');

export const BUILT_IN: AvailableCommand[] = [
  { name: 'compact', description: 'Summarise the chat so far' },
  { name: 'init', description: 'Draft an AGENTS.md' },
  {
    name: 'approve-plan',
    description: 'Leave Plan mode, and carry the plan out',
    input: { hint: `[${WORKING_MODES.join('|')}] [comments]` },
  },
];

/** No permission request does this job: every reply in Plan mode would raise one, and some clients allow them all. */
export const PLAN_HINT = `To have a plan carried out, send \`/approve-plan\`. It can name a mode: ${WORKING_MODES.join(', ')}.`;

/** Starts the command that `text` is, if it is one. */
export function startBuiltIn(
  { request }: Engine,
  chatId: string,
  { items, status }: ChatState,
  text: string,
): Promise<void> | undefined {
  if (text === '/compact') return request('chat.compact', { chatId });
  if (text === '/init') return request('chat.init', { chatId });
  const [command, first] = text.split(/\s+/);
  if (command !== '/approve-plan') return undefined;
  const plan = openPlan(items);
  if (!plan) throw RequestError.invalidParams(undefined, 'There is no plan to approve. Ask for one in Plan mode.');
  const named = WORKING_MODES.find((mode) => mode === first);
  const mode = named ?? (status.mode === 'plan' ? 'ask' : status.mode);
  const feedback = text.slice(named ? text.indexOf(named) + named.length : command.length).trim();
  return request('chat.approvePlan', { chatId, planId: plan.id, mode, feedback });
}
