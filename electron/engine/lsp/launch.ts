import { readdirSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { LspServerStatus } from '#shared/api/lsp.ts';
import { isObject, type Json, type JsonObject } from '#shared/json.ts';
import type { Environment } from '../../base/context.ts';
import { firstInstalled, pathFolders } from '../../base/find-program.ts';
import { expandHome } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import {
  beforeTrust,
  followsProject,
  type Invocation,
  isOutside,
  WaitsForTrust,
  withoutProject,
} from '../../base/untrusted-launch.ts';
import type { Route } from './routing.ts';
import { shippedTypeScript, tsserverOptions } from './typescript.ts';
import { interpreterOf, nearestVenv, sitePackagesOf, VENV_BIN, VENV_NAMES } from './virtualenv.ts';

/** All that a server is started with. When any of it changes, the server is replaced. */
export interface Launch extends Invocation {
  label: string;
  initOptions?: JsonObject;
  settings?: JsonObject;
  /** Servers cache what they failed to import, and nothing watches installed packages for them. */
  packages: string;
}

export interface Surroundings {
  project: string;
  dataDir: string;
  env: Environment;
  isTrusted: boolean;
  /** The `command` and `env` of crush.json, expanded. */
  command?: string;
  configuredEnv: Environment;
}

export class CannotStart extends Error {
  readonly state: LspServerStatus['state'];

  constructor(state: LspServerStatus['state'], message: string) {
    super(message);
    this.state = state;
  }
}

const PROJECT_BINS = ['node_modules/.bin', ...VENV_NAMES.map((venv) => join(venv, VENV_BIN))];
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity'];

function merged(base: JsonObject = {}, over: JsonObject = {}): JsonObject {
  const entries = Object.entries(over).map(([key, value]): [string, Json | undefined] => {
    const below = base[key];
    return [key, isObject(below) && isObject(value) ? merged(below, value) : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

function namesIn(folder: string): string[] {
  return probe(() => readdirSync(folder)) ?? [];
}

function installedPackages({ spec, root }: Route, project: string): string {
  if (spec.family === 'pyright') {
    const names = sitePackagesOf(nearestVenv(root, project)).flatMap(namesIn);
    return names.filter((name) => name.endsWith('-info')).join();
  }
  if (spec.family !== 'typescript') return '';
  const modules = join(root, 'node_modules');
  const names = [...namesIn(modules), ...namesIn(join(modules, '@types'))];
  const stampOf = (name: string) => statSync(join(modules, name), { throwIfNoEntry: false })?.mtimeMs;
  // Other hidden names are the caches of build tools.
  return names
    .flatMap((name) => (INSTALL_RECORDS.includes(name) ? stampOf(name) : name.startsWith('.') ? [] : name))
    .join();
}

/** pyright runs the interpreter that it is given, and basedpyright the one in `.venv` when it is given none. */
function pythonSettings(
  root: string,
  own: JsonObject | undefined,
  { project, isTrusted }: Surroundings,
  env: Environment,
) {
  const venv = nearestVenv(root, project);
  if (isTrusted) return merged(venv ? { python: { pythonPath: interpreterOf(venv) } } : {}, own);
  const named = isObject(own?.python) && own.python.pythonPath;
  if (typeof named === 'string' && isOutside(project, expandHome(named))) return merged(own);
  const pythonPath = firstInstalled(['python3', 'python'], pathFolders(env), root) ?? 'python3';
  // Its packages can be read without running anything of it.
  const extraPaths = sitePackagesOf(venv);
  const packages: JsonObject = extraPaths.length > 0 ? { python: { analysis: { extraPaths } } } : {};
  return merged(merged(packages, own), { python: { pythonPath } });
}

function installedServer({ spec, root }: Route, around: Surroundings, env: Environment) {
  const { project, dataDir, isTrusted, command } = around;
  const names = command ? [command] : spec.programs;
  // The project's own entry is in use only once the user has trusted it.
  const isVouchedFor = command !== undefined && spec.configured?.origin.scope === 'project';
  const own = PROJECT_BINS.flatMap((bin) => [join(root, bin), join(project, bin)]);
  const nearest = firstInstalled(names, [...own, ...pathFolders(env)], root);
  if (!nearest) throw new CannotStart('missing', `${names[0]} is not installed.`);
  const wanted = { command: nearest, args: spec.args, cwd: root, env };
  if (isTrusted || isVouchedFor) return wanted;
  const program = firstInstalled(names, pathFolders(withoutProject(env, project)), root);
  const isExact = isAbsolute(expandHome(command ?? '')) && !followsProject(spec.configured?.command);
  if (!program || !(isOutside(project, program) || isExact)) throw new WaitsForTrust(basename(program ?? nearest));
  if (spec.runsProjectCode && !command && spec.configured?.origin.scope !== 'user') {
    throw new CannotStart(
      'untrusted',
      `${spec.name} runs the build scripts of this project, which is not trusted yet.`,
    );
  }
  return beforeTrust({ ...wanted, command: program }, { root: project, dataDir });
}

/** Throws `CannotStart` or `WaitsForTrust` for a server that cannot start now. */
export function planLaunch(route: Route, around: Surroundings): Launch {
  const { spec, root } = route;
  const { project, isTrusted } = around;
  const given = { ...around.env, ...(isTrusted ? {} : spec.untrustedEnv), ...around.configuredEnv };
  const server: Partial<Launch> & Pick<Launch, 'command' | 'args'> =
    spec.family === 'typescript' && !around.command
      ? shippedTypeScript(root, isTrusted)
      : {
          ...installedServer(route, around, given),
          initOptions: spec.family === 'typescript' ? tsserverOptions(root, isTrusted) : spec.initOptions,
        };
  const full = { ...given, ...server.env };
  // Servers start helpers by name (node, python, go), which must not be the project's before trust.
  const env = isTrusted ? full : withoutProject(full, project);
  const own = spec.configured?.settings;
  return {
    label: server.command,
    cwd: root,
    ...server,
    env,
    initOptions: merged(server.initOptions, spec.configured?.initOptions),
    settings: spec.family === 'pyright' ? pythonSettings(root, own, around, env) : merged(server.settings, own),
    packages: installedPackages(route, project),
  };
}
