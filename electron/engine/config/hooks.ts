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
  seconds: number;
  /** Whose tool names and answers it goes by. */
  dialect: 'crush' | 'claude';
}

const DEFAULT_SECONDS = { crush: 30, claude: 600 };
const SCRIPT = /\.([cm]?[jt]s|py|rb|pl|php|sh|bash|ps1)$/;

function isMatcher(text: string): boolean {
  try {
    return text === '*' || Boolean(new RegExp(text));
  } catch {
    // The schema names the fault.
    return false;
  }
}

const action = z.object({ type: z.string(), command: z.string(), name: z.string(), timeout: z.number() }).partial();
const entry = action.extend({
  matcher: z.string().refine(isMatcher, 'expected a regular expression').optional(),
  hooks: z.array(action).optional(),
});
export const hooksSchema = z.record(z.string(), z.array(entry));
type Written = z.output<typeof hooksSchema>;

export const eventNamed = (name: string): HookEvent | undefined =>
  EVENTS.find((event) => event.toLowerCase() === name.toLowerCase().replaceAll('_', ''));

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
      // Claude Code takes plain names whole, where Crush looks for them anywhere in a name.
      const pattern = matcher === '*' ? '' : nested && /^[\w|]+$/.test(matcher) ? `^(${matcher})$` : matcher;
      for (const { type = 'command', command, name, timeout = 0 } of nested ?? [flat]) {
        const seconds = timeout > 0 ? timeout : DEFAULT_SECONDS[dialect];
        if (type === 'command' && command?.trim())
          hooks.push({ event, command, name, matcher: pattern, seconds, dialect });
        else
          faults.push({ path: ['hooks', key, index], cause: 'This hook never runs: only one with a "command" does.' });
      }
    }
  }
  return { hooks, faults };
}

/** The scripts and programs that bash code names by a path. Whoever can write to one decides what the code does. */
export function scriptsOf({ command }: Pick<Hook, 'command'>, root: string): string[] {
  const words = command.match(/(?:"[^"]*"|'[^']*'|[^\s"'|&;()<>`])+/g) ?? [];
  return words.flatMap((word) => {
    const text = word
      .replace(/["']/g, '')
      .replace(/^\$\{?(CRUSH_PROJECT_DIR|CLAUDE_PROJECT_DIR|CRUSH_CWD|PWD)\}?\//, './')
      .replace(/^\$\{?HOME\}?\//, '~/');
    if (/[$*]/.test(text) || text.includes('\0')) return [];
    const path = resolve(root, expandHome(text));
    const stats = probe(() => statSync(path, { throwIfNoEntry: false }));
    // One that is missing could be supplied.
    if (!stats) return text.startsWith('./') && (SCRIPT.test(text) || word === words[0]) ? path : [];
    return stats.isFile() && (SCRIPT.test(text) || (text.includes('/') && stats.mode & 0o111)) ? path : [];
  });
}
