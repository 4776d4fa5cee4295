// The "hooks" key, in Crush's flat form and in Claude Code's nested one.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { z } from 'zod';
import { expandHome } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

const EVENTS = ['PreToolUse', 'PostToolUse', 'UserPromptSubmit', 'Stop'] as const;
export type HookEvent = (typeof EVENTS)[number];

export interface Hook {
  event: HookEvent;
  command: string;
  name?: string;
  /** A regular expression for the tool's name. Empty for all. */
  matcher: string;
  /** Claude Code's "if", such as `Bash(git push *)`. */
  condition?: string;
  seconds: number;
  /** Whose tool names and answers it goes by. */
  dialect: 'crush' | 'claude';
}

const DEFAULT_SECONDS = { crush: 30, claude: 600 };
const SCRIPT = /\.([cm]?[jt]s|py|rb|pl|php|sh|bash|ps1)$/;
const RUNS_NEXT_WORD = /^(source|\.|(ba|z)?sh|node|python3?|ruby|perl)$/;

function isMatcher(text: string): boolean {
  try {
    return text === '*' || Boolean(new RegExp(text));
  } catch {
    // The schema names the fault.
    return false;
  }
}

const action = z
  .object({
    type: z.string(),
    command: z.string(),
    args: z.array(z.string()),
    if: z.string().regex(/^[\w*-]+(\(.*\))?$/, 'expected a rule such as "Bash(git push *)"'),
    name: z.string(),
    timeout: z.number(),
  })
  .partial();
const entry = action.extend({
  matcher: z.string().refine(isMatcher, 'expected a regular expression').optional(),
  hooks: z.array(action).optional(),
});
export const hooksSchema = z.record(z.string(), z.array(entry));
type Written = z.output<typeof hooksSchema>;

export const eventNamed = (name: string): HookEvent | undefined =>
  EVENTS.find((event) => event.toLowerCase() === name.toLowerCase().replaceAll('_', ''));

/** Claude Code takes a list of plain names whole, where Crush looks for them anywhere in a name. */
function patternOf(matcher: string, dialect: Hook['dialect']): string {
  if (matcher === '*') return '';
  const isList = dialect === 'claude' && /^[\w|, -]+$/.test(matcher);
  return isList ? `^(${matcher.trim().replace(/\s*[|,]\s*/g, '|')})$` : matcher;
}

/** With `args`, the command is a program and each word is literal, but for the project's folder. */
const lineOf = (command: string, args?: string[]) =>
  args
    ? [command, ...args].map((word) => `"${word.replace(/["\\`]|\$(?!\{CLAUDE_PROJECT_DIR\})/g, '\\$&')}"`).join(' ')
    : command;

/** The hooks that can run, and why each of the others cannot. */
export function readHooks(written: Written = {}): { hooks: Hook[]; faults: { path: JSONPath; cause: string }[] } {
  const hooks: Hook[] = [];
  const faults: { path: JSONPath; cause: string }[] = [];
  for (const [key, entries] of Object.entries(written)) {
    const event = eventNamed(key);
    if (!event) {
      faults.push({ path: ['hooks', key], cause: `These hooks never run. The events are ${EVENTS.join(', ')}.` });
      continue;
    }
    for (const [index, { matcher = '', hooks: nested, ...flat }] of entries.entries()) {
      const dialect = nested ? 'claude' : 'crush';
      const pattern = patternOf(matcher, dialect);
      for (const { type = 'command', command, args, if: condition = flat.if, name, timeout = 0 } of nested ?? [flat]) {
        const seconds = timeout > 0 ? timeout : DEFAULT_SECONDS[dialect];
        if (type === 'command' && command?.trim())
          hooks.push({ event, command: lineOf(command, args), name, matcher: pattern, condition, seconds, dialect });
        else
          faults.push({ path: ['hooks', key, index], cause: 'This hook never runs: only one with a "command" does.' });
      }
    }
  }
  return { hooks, faults };
}

/** The scripts and programs that bash code names by a path. Whoever can write to one decides what the code does. */
export function scriptsOf({ command }: Pick<Hook, 'command'>, root: string): string[] {
  const line = command.replace(/\$\((pwd|git rev-parse --show-toplevel)[^()]*\)/g, '$PWD');
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'|&;()<>`])+/g) ?? [];
  return words.flatMap((word, at) => {
    const text = word
      .replace(/["']/g, '')
      .replace(/^\$\{?(CRUSH_PROJECT_DIR|CLAUDE_PROJECT_DIR|CRUSH_CWD|PWD)(:-[^}]*)?\}?\//, './')
      .replace(/^\$\{?HOME\}?\//, '~/');
    if (/[$*]/.test(text) || text.includes('\0')) return [];
    const path = resolve(root, expandHome(text));
    const stats = probe(() => statSync(path, { throwIfNoEntry: false }));
    // One that is missing could be supplied.
    if (!stats) return text.startsWith('./') && (SCRIPT.test(text) || word === words[0]) ? path : [];
    const isRun = RUNS_NEXT_WORD.test(words[at - 1] ?? '');
    return stats.isFile() && (isRun || SCRIPT.test(text) || (text.includes('/') && stats.mode & 0o111)) ? path : [];
  });
}
