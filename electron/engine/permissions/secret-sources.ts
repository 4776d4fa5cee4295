// Where secrets are kept.
import { join, sep } from 'node:path';
import type { Environment } from '../../base/context.ts';
import { userFolders } from '../../base/locations.ts';
import { resolvePath } from '../../base/paths.ts';
import { HOME_SECRETS, isSecret } from '../../base/secret-names.ts';
import { probe } from '../../base/system-errors.ts';
import { settingsFolders } from '../config/lookup.ts';
import { gitConfigFile } from '../files/git-head.ts';
import { ripgrep } from '../files/ripgrep.ts';

/** These are read like any file, but often hold a key or a header. */
const SETTINGS = [
  'crush.json .crush.json crushrc .crushrc .mcp.json opencode.json opencode.jsonc .yarnrc.yml .gitmodules',
  '.cursor/mcp.json .vscode/mcp.json .gemini/settings.json .codex/config.toml .claude/settings.json .claude/settings.local.json',
].flatMap((line) => line.split(' '));

/** Such files are usually ignored, and a glob makes ripgrep list them all the same. */
const CANDIDATES =
  '{.env*,*.env,.dev.vars,.npmrc,.pypirc,*.pem,*.key,*secret*.*,*credentials*.*,service*account*.json,*crush.json,*mcp.json,opencode.json*,.yarnrc.yml,settings*.json,config.toml}';

export const settingsWithSecrets = (root: string): string[] =>
  [...SETTINGS.map((name) => join(root, name)), probe(() => gitConfigFile(root))].filter((file) => file !== undefined);

/** Git's settings, also those of a submodule or a worktree. */
const GIT_SETTINGS = /[/\\]\.git[/\\](.+[/\\])?config(\.worktree)?$/;

/** Whether a file holds secrets or settings, by its name, in whichever folder it lies. */
export const mayHoldSecrets = (file: string): boolean =>
  isSecret(file) || GIT_SETTINGS.test(file) || SETTINGS.some((name) => file.endsWith(join(sep, name)));

/** The secret and settings files in all folders that are not ignored. */
export async function findSecretCandidates(root: string): Promise<string[]> {
  const files: string[] = [];
  const args = ['--files', `--glob=${CANDIDATES}`, '--glob=!node_modules'];
  // oxlint-disable-next-line no-control-regex -- NUL ends each name.
  await ripgrep({ root, path: root, skipsCrushignore: true }, args, /([^\0]+)\0/gy, (file) => {
    if (mayHoldSecrets(file)) files.push(file);
    return true;
  });
  return files.sort((one, other) => one.length - other.length);
}

/** The files and folders in which programs, Lathe among them, keep the user's credentials. */
export function secretPlacesOf(env: Environment, dataDir: string): string[] {
  const { home, config } = userFolders(env);
  const places = [
    dataDir,
    ...settingsFolders(env).flatMap((folder) => [join(folder, 'crush.json'), join(folder, 'crushrc')]),
    ...HOME_SECRETS.flatMap((name) => [
      join(home, name),
      ...(name.startsWith('.config/') ? [join(config, name.slice('.config'.length))] : []),
    ]),
  ];
  return [...new Set(places.map((place) => resolvePath(home, place)))];
}
