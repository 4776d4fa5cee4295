// git starts programs that its settings name. Each is replaced by a stand-in that hands it back to the command.
import { mkdtempSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quoteWord } from '#shared/command-pattern.ts';
import type { Environment } from '../../../base/context.ts';
import { programAt } from '../../../base/find-program.ts';
import { isLfsFilter, settingVariables } from '../../../base/git.ts';
import { resolvePath } from '../../../base/paths.ts';
import { probe } from '../../../base/system-errors.ts';
import { type GitPlace, settingOf } from '../concern.ts';
import type { Scripts } from './scripts.ts';

/** git fills in `%f` and the like. */
const WITH_PLACEHOLDERS = /^(filter\..*\.(clean|smudge)|merge\..*\.driver)$/s;
/** git appends the arguments, if there are any. */
const WITH_ARGUMENTS =
  /^(filter\..*\.process|diff\.(external|.*\.(command|textconv))|trailer\..*\.(cmd|command)|hook\..*\.command|interactive\.difffilter|core\.alternaterefscommand|gc\.recentobjectshook|gpg\.ssh\.defaultkeycommand)$/s;
const TURNED_OFF = /^lfs\.(extension|customtransfer)\./;
const SIGNING_FORMATS = ['openpgp', 'x509', 'ssh'];

const FIXED = {
  'core.fsmonitor': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'submodule.recurse': 'false',
};

/** A file's name has to stay outside the quoted script, since git quotes it for one shell only. */
function withParameters(command: string): [script: string, placeholders: string[]] {
  const placeholders: string[] = [];
  const script = command.replace(/%%|(["']?)(%[fOABLPSXY])\1/g, (_all, _quote, placeholder?: string) =>
    placeholder ? `"\${${placeholders.push(placeholder)}}"` : '%',
  );
  return [script, placeholders];
}

/** A folder with a stand-in for each hook that exists. */
function standInHooks(real: string, scripts: Scripts): string {
  const folder = mkdtempSync(join(dirname(scripts.hook), 'hooks-'));
  for (const name of probe(() => readdirSync(real)) ?? []) {
    if (/^[a-z-]+$/.test(name) && programAt(join(real, name))) symlinkSync(scripts.hook, join(folder, name));
  }
  return folder;
}

/** The variables that make git use the stand-ins. `hooks` is a folder to remove afterwards. */
export function handBackPrograms(place: GitPlace, scripts: Scripts): { env: Environment; hooks: string } {
  const { top, gitDir, commonDir } = place.repository;
  const realHooks = resolvePath(top, settingOf(place, 'core.hookspath') ?? join(commonDir, 'hooks'));
  const hooks = standInHooks(realHooks, scripts);
  const settings: Record<string, string> = { ...FIXED, 'core.hooksPath': hooks };
  const env: Environment = { GIT_EXEC_PATH: scripts.execPath, LATHE_GIT_DIR: gitDir, LATHE_GIT_HOOKS: realHooks };
  for (const format of SIGNING_FORMATS) settings[`gpg.${format}.program`] = scripts.sign;
  const inForce = new Map(place.settings.map(({ key, value }) => [key, value]));
  for (const [at, [key, value]] of [...inForce].entries()) {
    if (TURNED_OFF.test(key)) settings[key] = '';
    // Git LFS keeps its files in the repository, so it has to write there.
    if (!value || isLfsFilter(value) || !(WITH_PLACEHOLDERS.test(key) || WITH_ARGUMENTS.test(key))) continue;
    const [script, placeholders] = WITH_PLACEHOLDERS.test(key) ? withParameters(value) : [`${value} "$@"`, []];
    env[`LATHE_GIT_PROGRAM_${at}`] = script;
    settings[key] = [quoteWord(scripts.back), `/bin/sh -c "$LATHE_GIT_PROGRAM_${at}" sh`, ...placeholders].join(' ');
  }
  return { env: { ...env, ...settingVariables(settings) }, hooks };
}
