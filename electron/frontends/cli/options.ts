import { parseArgs } from 'node:util';
import type { ModelChoice } from '#shared/model.ts';
import { type Mode, MODES } from '#shared/permissions.ts';
import { messageOf } from '#shared/text.ts';

export const USAGE = `Usage:
  lathe [FOLDER]              Open the window
  lathe run [OPTIONS] PROMPT  Run one turn without it. A last word of - stands for standard input.
  lathe check [OPTIONS] COMMAND
                              Say whether a shell command would run, ask or be refused, without running it.
                              With -, read lines of {"command", "working_dir"}. Takes --cwd, --mode, --trust, --json.
  lathe apply [--cwd DIR] [--chat ID]
                              Bring a worktree chat's work (default: the latest) into your folder, uncommitted.
  lathe acp                   Serve an editor over the Agent Client Protocol, on standard input and output.

Options of run:
  --cwd DIR                The project folder (default: the current one)
  --model PROVIDER/MODEL   Instead of the configured model
  --mode MODE              ${MODES.join(', ')} (default: the chat's, or lathe.default_mode)
  --continue               Go on with the project's latest chat
  --chat ID                Go on with that chat
  --worktree               Start the chat in a git worktree of its own
  --yolo                   Allow what would ask. Bans, deny rules and disabled tools still hold.
  --trust                  Trust the project's own crush.json for this run
  --json                   Print one JSON event a line

Exit status: 0 the turn ended, 1 it failed, 2 bad usage or configuration, 130 interrupted.
`;

/** The command line or the configuration is wrong, so nothing was run. */
export class UsageError extends Error {}

export interface CheckOptions extends Pick<RunOptions, 'cwd' | 'mode' | 'trust' | 'json'> {
  verb: 'check';
  /** Without one, standard input has the commands. */
  command?: string;
}

export interface ApplyOptions extends Pick<RunOptions, 'cwd' | 'chatId'> {
  verb: 'apply';
}

export interface RunOptions {
  verb: 'run';
  prompt: string;
  /** Standard input follows the prompt. */
  readsInput: boolean;
  cwd: string;
  model?: ModelChoice;
  mode?: Mode;
  continues: boolean;
  chatId?: string;
  worktree: boolean;
  yolo: boolean;
  trust: boolean;
  json: boolean;
}

const flag = { type: 'boolean', default: false } as const;
const OPTIONS = {
  cwd: { type: 'string', default: '.' },
  model: { type: 'string' },
  mode: { type: 'string' },
  chat: { type: 'string' },
  continue: flag,
  worktree: flag,
  yolo: flag,
  trust: flag,
  json: flag,
  help: { ...flag, short: 'h' },
  version: { ...flag, short: 'v' },
} as const;

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new UsageError(`${messageOf(error)}\nSee lathe --help.`);
  }
}

/** A model's own id may hold slashes, as OpenRouter's do. */
function parseModel(text: string): ModelChoice {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(text) ?? [];
  if (!provider || !model) throw new UsageError(`--model takes PROVIDER/MODEL, not "${text}".`);
  return { provider, model };
}

function parseMode(text: string): Mode {
  const mode = MODES.find((known) => known === text);
  if (!mode) throw new UsageError(`--mode takes one of ${MODES.join(', ')}, not "${text}".`);
  return mode;
}

function checkOptions({ values }: ReturnType<typeof parse>, words: string[]): CheckOptions {
  const [command] = words;
  if (!command?.trim() || words.length > 1) throw new UsageError('lathe check takes one command, in quotes, or -.');
  const stray = (['model', 'chat', 'continue', 'worktree', 'yolo'] as const).find((name) => values[name]);
  if (stray) throw new UsageError(`lathe check takes no --${stray}.`);
  const { cwd, trust, json } = values;
  const mode = values.mode === undefined ? undefined : parseMode(values.mode);
  return { verb: 'check', command: command === '-' ? undefined : command, cwd, mode, trust, json };
}

function applyOptions({ values: { cwd, chat, ...others } }: ReturnType<typeof parse>, words: string[]): ApplyOptions {
  if (words.length > 0 || Object.values(others).some(Boolean))
    throw new UsageError('lathe apply takes only --cwd and --chat.');
  return { verb: 'apply', cwd, chatId: chat };
}

export function parseCommandLine(
  args: string[],
): RunOptions | ApplyOptions | CheckOptions | 'acp' | 'help' | 'version' {
  const { values, positionals } = parse(args);
  if (values.help) return 'help';
  if (values.version) return 'version';
  const [command, ...words] = positionals;
  if (command === 'acp' && args.length > 1) throw new UsageError('lathe acp takes no options.');
  if (command === 'acp') return 'acp';
  if (command === 'check') return checkOptions({ values, positionals }, words);
  if (command === 'apply') return applyOptions({ values, positionals }, words);
  if (command !== 'run' || words.length === 0) throw new UsageError(`lathe run needs a prompt.\n\n${USAGE}`);
  if (values.continue && values.chat !== undefined) throw new UsageError('Give --continue or --chat, not both.');
  const { cwd, worktree, yolo, trust, json } = values;
  const model = values.model === undefined ? undefined : parseModel(values.model);
  const mode = values.mode === undefined ? undefined : parseMode(values.mode);
  const readsInput = words.at(-1) === '-';
  const prompt = (readsInput ? words.slice(0, -1) : words).join(' ');
  return {
    verb: 'run',
    prompt,
    readsInput,
    cwd,
    model,
    mode,
    continues: values.continue,
    chatId: values.chat,
    worktree,
    yolo,
    trust,
    json,
  };
}
