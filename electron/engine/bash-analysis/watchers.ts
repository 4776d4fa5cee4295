// Test runners that would go on to watch for changes, because they find a terminal.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { probe } from '../../base/system-errors.ts';
import { decodeText } from '../../base/text.ts';
import type { Step } from './steps.ts';
import { taskOf } from './tasks.ts';

const SCRIPT_CALL = /\b(?:npm|pnpm|yarn|bun) (?:run |-\S+ )*(\w[\w:.-]*)/g;

function scriptsFor(folder: string): Record<string, unknown> {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return folder === dirname(folder) ? {} : scriptsFor(dirname(folder));
  const bytes = probe(() => readFileSync(file));
  try {
    return (JSON.parse(bytes ? decodeText(bytes) : '{}') as { scripts?: Record<string, unknown> }).scripts ?? {};
  } catch {
    // The package manager will say what is wrong with it.
    return {};
  }
}

/** A step's own words, then the package scripts that it leads to. */
function linesOf({ args, cwd }: Step): Set<string> {
  const lines = new Set([args.map(({ text }) => text).join(' '), taskOf(args)?.words.join(' ') ?? '']);
  let scripts: Record<string, unknown> | undefined;
  for (const line of lines) {
    for (const [, name = ''] of line.matchAll(SCRIPT_CALL)) {
      const script = (scripts ??= cwd ? scriptsFor(cwd) : {})[name];
      if (typeof script === 'string') lines.add(script);
    }
  }
  return lines;
}

/**
 * What makes a command's test runner end by itself. `CI` would do for all, but it also keeps new snapshots from being
 * written and other programs from asking, so it is the last resort. `/dev/tty` stays open in either case.
 */
export function againstWatching(steps: Step[]): { closesInput: boolean; env: Record<string, string> } {
  const text = steps.flatMap((step) => (step.concern ? [...linesOf(step)] : [])).join('\n');
  const needsCi = /\b(react-scripts|craco|react-app-rewired) test\b/.test(text) && !text.includes('--watch');
  return { closesInput: /\bvitest(\.mjs)?(?! run)(\s|$)/.test(text), env: needsCi ? { CI: 'true' } : {} };
}
