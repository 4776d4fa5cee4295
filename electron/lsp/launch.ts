import { accessSync, constants, existsSync, globSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';
import type { LspServerStatus } from '#shared/ipc/lsp.ts';
import type { Json, JsonObject } from '#shared/json.ts';
import type { Environment } from '../platform/context.ts';
import { expandHome, isInside, resolvePath } from '../workspace/paths.ts';
import type { Route } from './routing.ts';
import { shippedTypeScript, tsserverOptions } from './typescript.ts';

/** All that a server is started with. When any of it changes, the server is replaced. */
export interface Launch {
  label: string;
  command: string;
  args: string[];
  env: Environment;
  initOptions?: JsonObject;
  settings?: JsonObject;
  /** Servers cache what they failed to import, and nothing watches installed packages for them. */
  packages: string;
}

export interface Surroundings {
  project: string;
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

const isWindows = process.platform === 'win32';
const VENV_BIN = isWindows ? 'Scripts' : 'bin';
const PROJECT_BINS = ['node_modules/.bin', `.venv/${VENV_BIN}`, `venv/${VENV_BIN}`];

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function merged(base: JsonObject = {}, over: JsonObject = {}): JsonObject {
  const entries = Object.entries(over).map(([key, value]): [string, Json | undefined] => {
    const below = base[key];
    return [key, isObject(below) && isObject(value) ? merged(below, value) : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function findProgram(names: string[], folders: string[], root: string): string | undefined {
  return names
    .map(expandHome)
    .flatMap((name) =>
      basename(name) === name ? folders.map((folder) => resolve(root, folder, name)) : [resolve(root, name)],
    )
    .flatMap((path) => (isWindows ? [`${path}.exe`, `${path}.cmd`, path] : [path]))
    .find(isProgram);
}

function installedPackages({ spec, root }: Route): string {
  if (spec.family === 'pyright') return globSync('{.venv,venv}/{lib/*,Lib}/site-packages/*-info', { cwd: root }).join();
  if (spec.family !== 'typescript') return '';
  const records = globSync('node_modules/{.package-lock.json,.modules.yaml,.yarn-state.yml,.yarn-integrity}', {
    cwd: root,
  });
  const stamps = records.map((record) => statSync(join(root, record), { throwIfNoEntry: false })?.mtimeMs);
  return [...stamps, ...globSync('node_modules/{*,@types/*}', { cwd: root })].join();
}

/** pyright runs the interpreter that it is given, so the project's own is named only once it is trusted. */
function pythonSettings(root: string): JsonObject | undefined {
  const pythonPath = ['.venv', 'venv']
    .map((venv) => join(root, venv, VENV_BIN, isWindows ? 'python.exe' : 'python'))
    .find((path) => existsSync(path));
  return pythonPath ? { python: { pythonPath } } : undefined;
}

function installedServer({ spec, root }: Route, around: Surroundings, allowed: string[], all: string[]) {
  const { project, isTrusted, command } = around;
  const names = command ? [command] : spec.programs;
  const isVouchedFor =
    command !== undefined && (spec.configured?.origin.scope === 'project' || isAbsolute(expandHome(command)));
  const own = PROJECT_BINS.flatMap((bin) => [join(root, bin), join(project, bin)]);
  const usable = findProgram(names, isTrusted || isVouchedFor ? [...own, ...all] : allowed, root);
  const program = usable ?? findProgram(names, [...own, ...all], root);
  if (!program) throw new CannotStart('missing', `${names[0]} is not installed.`);
  if (
    !isTrusted &&
    !isVouchedFor &&
    (!usable || isInside(project, program) || isInside(project, resolvePath(root, program)))
  ) {
    throw new CannotStart('untrusted', `${basename(program)} comes from this project, which is not trusted yet.`);
  }
  if (!isTrusted && spec.runsProjectCode && !command && spec.configured?.origin.scope !== 'user') {
    throw new CannotStart(
      'untrusted',
      `${spec.name} runs the build scripts of this project, which is not trusted yet.`,
    );
  }
  return {
    label: program,
    command: program,
    args: spec.args,
    initOptions: spec.family === 'typescript' ? tsserverOptions(root, isTrusted) : spec.initOptions,
    settings: spec.family === 'pyright' && isTrusted ? pythonSettings(root) : undefined,
  };
}

/** Throws `CannotStart` for a server that is missing or waits for trust. */
export function planLaunch(route: Route, around: Surroundings): Launch {
  const { spec, root } = route;
  const { project, isTrusted } = around;
  const env = { ...around.env, ...(isTrusted ? {} : spec.untrustedEnv), ...around.configuredEnv };
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const all = env[pathName]?.split(delimiter) ?? [];
  // Servers start helpers by name (node, python, go), which must not be the project's before trust.
  const allowed = all.filter(
    (folder) => isTrusted || (isAbsolute(folder) && !isInside(project, resolvePath(root, folder))),
  );
  const server: Omit<Launch, 'env' | 'packages'> & { env?: Environment } =
    spec.family === 'typescript' && !around.command
      ? shippedTypeScript(root, isTrusted)
      : installedServer(route, around, allowed, all);
  return {
    ...server,
    env: { ...env, [pathName]: allowed.join(delimiter), ...server.env },
    initOptions: merged(server.initOptions, spec.configured?.initOptions),
    settings: merged(server.settings, spec.configured?.settings),
    packages: installedPackages(route),
  };
}
