import { dirname } from 'node:path';
import { code } from '#shared/rule-words.ts';
import { messageOf } from '#shared/text.ts';
import { findProgram } from '../../../base/find-program.ts';
import { isInside } from '../../../base/paths.ts';
import { isSystemError, probe } from '../../../base/system-errors.ts';
import type { Step } from '../steps.ts';
import { BUILTINS, SMALL_PROGRAMS } from './builtins.ts';
import { type Call, type Inspector, locate, OutOfBounds, Unproved } from './call.ts';
import { find } from './find.ts';
import { gitReader } from './git.ts';
import { PLAIN_PROGRAMS } from './plain.ts';
import { awk, jq, sed } from './scripted.ts';
import { diff, fd, grep, ripgrep } from './search.ts';
import { touchLikelyPaths } from './unproved.ts';
import { versionCheck } from './versions.ts';
import { passLinesOn, xargs } from './xargs.ts';

const SYSTEM_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin', '/opt/homebrew/bin'];

/** What these programs look up on the PATH in their turn. */
const HELPERS = new Map(
  Object.entries({
    egrep: ['grep'],
    fgrep: ['grep'],
    git: ['git-lfs', 'gpg', 'ssh-keygen', 'basename', 'sed', 'uname', 'gettext', 'gettext.sh', 'envsubst'],
    npm: ['node'],
    shasum: ['perl'],
    tsc: ['node'],
    xargs: ['echo'],
  }),
);

/** With no arguments, the system's own only lists. A script of that name may well mount something. */
function mount(call: Call): void {
  const isSystems = /^(\/usr)?\/s?bin$/.test(dirname(pathOf(call)?.path ?? ''));
  if (call.args.length > 0 || !isSystems) throw call.unproved('may mount something');
}

const INSPECTORS = new Map<string, Inspector>(
  Object.entries({
    ...PLAIN_PROGRAMS,
    ...BUILTINS,
    ...SMALL_PROGRAMS,
    awk,
    diff,
    fd,
    grep,
    jq,
    mount,
    sed,
    egrep: grep,
    fgrep: grep,
    rg: ripgrep,
    find: (call) => find(call, lookUpOnPath),
    xargs: (call) => xargs(call, lookUpOnPath),
  } satisfies Record<string, Inspector>),
);

const pathOf = ({ program, cwd, surroundings: { root, env } }: Call) => findProgram(program.text, cwd, root, env);

/** Whether a name leads to the program that everybody knows by it, and not to one of the project's. */
export function isGenuine(call: Call, byShell: boolean): boolean {
  const { text, known, loose } = call.program;
  if (!known || loose) return false;
  if (text.includes('/'))
    return SYSTEM_FOLDERS.includes(dirname(text)) && !isInside(call.surroundings.root, locate('/', text));
  return (byShell && Object.hasOwn(BUILTINS, text)) || !pathOf(call)?.isProjects;
}

function inspectorFor(call: Call): Inspector | undefined {
  const version = call.args.length === 1 ? versionCheck(call, pathOf(call)?.path) : undefined;
  return version ?? (call.name === 'git' ? gitReader(call) : INSPECTORS.get(call.name));
}

function lookUpOnPath(call: Call): Inspector | undefined {
  return isGenuine(call, false) ? inspectorFor(call) : undefined;
}

async function prove(call: Call, inspector: Inspector, byShell: boolean): Promise<void> {
  if (!isGenuine(call, byShell)) throw new Unproved(`${code(call.program.text)} is not the system's own program.`);
  const { root, env } = call.surroundings;
  const helper = HELPERS.get(call.name)?.find((name) => findProgram(name, call.cwd, root, env)?.isProjects);
  if (helper) throw call.unproved(`may run the project's own ${code(helper)}`);
  if (call.args.some((arg) => !arg.known && !(arg.printable && call.name === 'echo'))) {
    throw call.unproved('has an argument that cannot be known before it runs');
  }
  await inspector(call);
  passLinesOn(call);
}

/** Finds out whether a program only reads, and what. `byShell` is false when another program starts it. */
export async function inspect(
  call: Call,
  byShell: boolean,
): Promise<
  Pick<Step, 'concern' | 'grantable' | 'writesBlindly' | 'isUnknown' | 'hasUnknownArgument' | 'isOutOfBounds'>
> {
  let inspector: Inspector | undefined;
  try {
    if (!call.program.known) throw new Unproved('Which program it runs cannot be known in advance.');
    inspector = inspectorFor(call);
    if (!inspector) throw new Unproved(`It runs ${code([call.program.text, ...call.words].join(' '))}.`);
    await prove(call, inspector, byShell);
    return { grantable: 'exact' };
  } catch (error) {
    if (!(error instanceof Unproved || isSystemError(error))) throw error;
    call.rehearse = undefined;
    // An argument may be no valid path. The command asks in any case.
    const writesBlindly = probe(() => touchLikelyPaths(call)) ?? false;
    // A broad grant for a reading program would cover the very options that made it ask.
    const grantable = inspector ? 'exact' : 'kind';
    const hasUnknownArgument = inspector !== undefined && call.args.some(({ known }) => !known);
    const isUnknown = !inspector && call.program.known;
    return {
      concern: messageOf(error),
      grantable,
      hasUnknownArgument,
      writesBlindly,
      isUnknown,
      isOutOfBounds: error instanceof OutOfBounds,
    };
  }
}
