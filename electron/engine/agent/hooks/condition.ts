// Claude Code's "if", such as `Bash(git push *)` or `Edit(*.ts)`, which narrows a hook to some calls of a tool.
import { relative } from 'node:path';
import ignore from 'ignore';
import { expandHome, isInside } from '../../../base/paths.ts';
import type { Effect } from '../../permissions/effects.ts';

/** A hook runs for a call that fits in `part`, or of which that cannot be told. It can allow only one that fits `whole`. */
export type Fit = 'whole' | 'part' | 'none';

const SHELL_SYNTAX = /[;&|<>(){}`$\n]/;
const BEFORE_PROGRAM = /^(\w+=\S*\s+|(if|then|else|do|while|!|time|env|command|nohup|sudo|xargs|timeout \S+)\s+)*/;

function commandFit(pattern: string, command: string): Fit {
  const [, start = pattern, isOpen] = /^(.*?)([ :]\*)$/s.exec(pattern) ?? [];
  const parts = start.split('*').map((part) => RegExp.escape(part));
  const wanted = new RegExp(`^${parts.join('.*')}${isOpen ? '( .*)?' : ''}$`);
  const fits = (text: string) => wanted.test(text.replace(/[ \t]+/g, ' ').trim());
  if (!SHELL_SYNTAX.test(command) && fits(command)) return 'whole';
  const steps = command.split(/[;&|(){}`\n]/).map((step) => step.trim().replace(BEFORE_PROGRAM, ''));
  return [command, ...steps].some(fits) ? 'part' : 'none';
}

/** As in a .gitignore at the project's root, except that `//` starts at the disk's and `~/` at home. */
function pathFit(pattern: string, path: string, root: string): Fit {
  const base = pattern.startsWith('//') ? '/' : pattern.startsWith('~/') ? expandHome('~') : root;
  if (path === base || !isInside(base, path)) return 'none';
  const rules = ignore().add(pattern.replace(/^[/~.]\//, '/'));
  return rules.ignores(relative(base, path)) ? 'whole' : 'none';
}

/** `names` are those that the call's tool goes by. */
export function fitOf(condition: string | undefined, names: string[], effects: Effect[], root: string): Fit {
  if (!condition) return 'whole';
  const [, tool = '', pattern = '*'] = /^([^(]+)(?:\((.*)\))?$/s.exec(condition) ?? [];
  // A rule about edits covers every tool that changes a file.
  const isNamed = names.some((name) => name === tool || name.startsWith(`${tool.replace(/__\*$/, '')}__`));
  if (!isNamed && !(tool === 'Edit' && names.includes('Write'))) return 'none';
  if (pattern === '*') return 'whole';
  const fits = effects.map((effect): Fit => {
    if (effect.kind === 'command') return commandFit(pattern, effect.command);
    return 'path' in effect ? pathFit(pattern, effect.path, root) : 'part';
  });
  const [first = 'part'] = fits;
  return fits.every((fit) => fit === first) ? first : 'part';
}
