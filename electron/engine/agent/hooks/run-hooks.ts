// Starts the hooks of one event, and gives each its input in its own dialect.
import { resolve } from 'node:path';
import type { JsonObject } from '#shared/json.ts';
import { code } from '#shared/rule-words.ts';
import { messageOf } from '#shared/text.ts';
import { expandHome } from '../../../base/paths.ts';
import { shellBeforeTrust } from '../../../base/untrusted-launch.ts';
import type { HookConfig } from '../../config/config.ts';
import type { HookEvent } from '../../config/hooks.ts';
import type { Action } from '../../permissions/effects.ts';
import type { Turn } from '../turn.ts';
import { answerOf, type HookAnswer } from './answer.ts';
import { refuseProjectCode } from './before-trust.ts';
import { type Fit, fitOf } from './condition.ts';

const CLAUDE_NAMES: Record<string, string> = {
  view: 'Read',
  multiedit: 'MultiEdit',
  ls: 'LS',
  fetch: 'WebFetch',
  todos: 'TodoWrite',
  question: 'AskUserQuestion',
};

export interface Occasion {
  event: HookEvent;
  call?: { action: Action; input: JsonObject };
  /** Further fields of the hook's input. */
  facts?: JsonObject;
}

export interface HookReport extends HookAnswer {
  /** Such as "The hook `lint`". */
  speaker: string;
  /** A sentence, if it gave no answer. */
  failure?: string;
}

function claudeName({ tool, effects }: Action): string {
  const remote = effects.find((effect) => effect.kind === 'mcp');
  if (remote) return `mcp__${remote.server}__${remote.tool}`;
  return CLAUDE_NAMES[tool] ?? tool.charAt(0).toUpperCase() + tool.slice(1);
}

function fitTo({ services }: Turn, { matcher, condition }: HookConfig, action?: Action): Fit {
  if (!action) return 'whole';
  // Claude Code has no multiedit, so a hook that guards its edits has to hear of ours.
  const names = [action.tool, claudeName(action), ...(action.tool === 'multiedit' ? ['Edit'] : [])];
  const isMatched = names.some((name) => new RegExp(matcher).test(name));
  return isMatched ? fitOf(condition, names, action.effects, services.root) : 'none';
}

/** In the order of the settings. A command that several of them name is there once. */
export function hooksFor(turn: Turn, event: HookEvent, action?: Action): HookConfig[] {
  return turn.services.config.current.hooks
    .filter((hook) => hook.event === event && fitTo(turn, hook, action) !== 'none')
    .filter((hook, at, all) => all.findIndex(({ command }) => command === hook.command) === at);
}

function inputFor(turn: Turn, { dialect }: HookConfig, { event, call, facts }: Occasion) {
  const { root } = turn.services;
  const { chatId } = turn.actor();
  const tool = call && (dialect === 'claude' ? claudeName(call.action) : call.action.tool);
  const { command, file_path: named } = call?.input ?? {};
  // A relative path could be taken for an option.
  const file = typeof named === 'string' ? resolve(root, expandHome(named)) : undefined;
  const toolInput = call && dialect === 'claude' ? { ...call.input, file_path: file } : call?.input;
  const fields = {
    event,
    hook_event_name: event,
    session_id: chatId,
    cwd: root,
    tool_name: tool,
    tool_input: toolInput,
  };
  const variables = {
    CRUSH: '1',
    AGENT: 'crush',
    AI_AGENT: 'crush',
    CRUSH_EVENT: event,
    CRUSH_TOOL_NAME: call?.action.tool ?? '',
    CRUSH_SESSION_ID: chatId,
    CRUSH_CWD: root,
    CRUSH_PROJECT_DIR: root,
    CLAUDE_PROJECT_DIR: root,
    CRUSH_TOOL_INPUT_COMMAND: typeof command === 'string' ? command : '',
    CRUSH_TOOL_INPUT_FILE_PATH: file ?? '',
  };
  return { input: `${JSON.stringify({ ...fields, ...facts })}\n`, variables };
}

async function placeFor({ services }: Turn, hook: HookConfig) {
  const { root, config } = services;
  const env = await services.environment();
  if (hook.origin.scope === 'project' || config.trustsPrograms) return { cwd: root, env };
  refuseProjectCode(hook, root);
  return shellBeforeTrust(hook.command, env, services);
}

async function runHook(turn: Turn, hook: HookConfig, occasion: Occasion): Promise<HookReport> {
  const { signal, services } = turn;
  const speaker = `The hook ${code(hook.name || hook.command)}`;
  let hint = '';
  try {
    const [{ runScript }, { cwd, env }] = await Promise.all([
      import('../../terminal/run-script.ts'),
      placeFor(turn, hook),
    ]);
    if (cwd !== services.root) hint = " It ran outside the project, since the project's programs are not trusted yet.";
    const { input, variables } = inputFor(turn, hook, occasion);
    const { command: script, seconds } = hook;
    const outcome = await runScript({ script, cwd, env: { ...env, ...variables }, input, seconds, signal });
    const answer = answerOf(hook, outcome);
    if (answer.decision === 'allow' && fitTo(turn, hook, occasion.call?.action) !== 'whole') delete answer.decision;
    return { speaker, ...answer };
  } catch (error) {
    signal.throwIfAborted();
    return { speaker, failure: `${speaker} failed. ${messageOf(error)}${hint}` };
  }
}

export const withReason = (text: string, reason?: string): string => (reason ? `${text}: ${reason}` : `${text}.`);

/** Those that follow the model's work may rewrite files, so they take turns. The others run side by side. */
export async function runHooks(turn: Turn, hooks: HookConfig[], occasion: Occasion): Promise<HookReport[]> {
  const reports: HookReport[] = [];
  if (occasion.event === 'PostToolUse' || occasion.event === 'Stop') {
    for (const hook of hooks) reports.push(await runHook(turn, hook, occasion));
  } else reports.push(...(await Promise.all(hooks.map((hook) => runHook(turn, hook, occasion)))));
  const halting = reports.find(({ halts }) => halts);
  if (halting) turn.halt.abort(new Error(withReason(`${halting.speaker} ended the turn`, halting.reason)));
  return reports;
}

export const contextOf = (reports: HookReport[]): string[] =>
  reports.flatMap(({ context }) => (context ? `A hook adds: ${context}` : []));

export const failuresOf = (reports: HookReport[]): string[] => reports.flatMap(({ failure }) => failure ?? []);
