// Where toolchains write outside a project. A command gets a layer over the user's own folder, so that it starts warm
// and changes nothing. Where there can be no layer, the tool is pointed at a folder of Lathe's.
import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Environment } from '../../base/context.ts';
import { userFolders } from '../../base/locations.ts';
import { resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

/** How tools are told to go elsewhere. */
export interface Redirection {
  variables: Environment;
  javaOptions?: string[];
}

export interface Cache {
  /** The user's own. It may not exist. */
  path: string;
  redirect: (own: string) => Redirection;
}

const named =
  (...names: string[]) =>
  (own: string): Redirection => ({
    variables: Object.fromEntries(names.map((name) => [name, join(own, name.toLowerCase())])),
  });

function cargoHome(own: string, users: string): Redirection {
  const home = join(own, 'cargo');
  // A command can put a link in this folder's place, and nothing is written behind one.
  if (!lstatSync(home, { throwIfNoEntry: false })?.isSymbolicLink()) {
    for (const name of ['config.toml', 'config'].filter((one) => existsSync(join(users, one)))) {
      probe(() => mkdirSync(home));
      probe(() => symlinkSync(join(users, name), join(home, name)));
    }
  }
  return { variables: { CARGO_HOME: home } };
}

/** The user's downloads serve as Go's first proxy. */
function goModules(own: string, users: string, env: Environment): Redirection {
  const { home, config } = userFolders(env);
  const settings = join(process.platform === 'darwin' ? join(home, 'Library/Application Support') : config, 'go/env');
  const proxy = env.GOPROXY || probe(() => /^GOPROXY=(.+)/m.exec(readFileSync(settings, 'utf8'))?.[1]);
  const GOPROXY = `${pathToFileURL(join(users, 'cache/download')).href},${proxy ?? 'https://proxy.golang.org,direct'}`;
  return { variables: { GOMODCACHE: join(own, 'go-modules'), ...(existsSync(users) && { GOPROXY }) } };
}

/** Maven 3.9 also reads from the `tail`. */
const mavenRepository = (own: string, users: string): Redirection => ({
  variables: { MAVEN_USER_HOME: join(own, 'maven') },
  javaOptions: [
    `-Dmaven.repo.local=${join(own, 'maven/repository')}`,
    `-Dmaven.repo.local.tail=${join(users, 'repository')}`,
  ],
});

export function cachesOf(env: Environment): Cache[] {
  const { home, data } = userFolders(env);
  const isMac = process.platform === 'darwin';
  const at = (given: string | undefined, usual: string) =>
    resolvePath(home, given && isAbsolute(given) ? given : usual);
  const cache = (given: string | undefined, usual: string, redirect: Cache['redirect']) => ({
    path: at(given, usual),
    redirect,
  });
  const byVariable = (name: string, usual: string) => cache(env[name], usual, named(name));
  const goPath = at(env.GOPATH?.split(delimiter)[0], 'go');
  const modules = at(env.GOMODCACHE, join(goPath, 'pkg/mod'));
  const cargo = at(env.CARGO_HOME, '.cargo');
  const general = at(env.XDG_CACHE_HOME, isMac ? 'Library/Caches' : '.cache');
  return [
    { path: general, redirect: named('XDG_CACHE_HOME') },
    byVariable('XDG_STATE_HOME', '.local/state'),
    cache(env.npm_config_cache ?? env.NPM_CONFIG_CACHE, '.npm', named('npm_config_cache')),
    byVariable('PNPM_HOME', isMac ? 'Library/pnpm' : join(data, 'pnpm')),
    byVariable('YARN_GLOBAL_FOLDER', '.yarn'),
    byVariable('BUN_INSTALL_CACHE_DIR', '.bun/install/cache'),
    byVariable('PIP_CACHE_DIR', join(general, 'pip')),
    byVariable('UV_CACHE_DIR', join(general, 'uv')),
    cache(undefined, join(data, 'uv'), named('UV_PYTHON_INSTALL_DIR', 'UV_TOOL_DIR')),
    byVariable('GOCACHE', join(general, 'go-build')),
    { path: goPath, redirect: named('GOPATH') },
    { path: modules, redirect: (own) => goModules(own, modules, env) },
    { path: cargo, redirect: (own) => cargoHome(own, cargo) },
    // An empty one would hide the installed toolchains.
    cache(env.RUSTUP_HOME, '.rustup', named()),
    cache(undefined, '.m2', (own) => mavenRepository(own, join(home, '.m2'))),
    byVariable('GRADLE_USER_HOME', '.gradle'),
    byVariable('NUGET_PACKAGES', '.nuget/packages'),
  ];
}
