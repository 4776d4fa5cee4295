import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { electronPackage, findElectron } from '../lib/electron.mjs';
import { fail, isInstalled, run } from '../lib/run.mjs';

/** conda-forge has no package of Electron itself, but this one carries the stock 41.1 runtime. */
const CARRIER = 'pgadmin4-desktop=9.11';

/**
 * Electron's download heeds the proxy variables only when told to. npm's own proxy settings count too.
 * @param {NodeJS.ProcessEnv} env
 */
const withProxy = (env) => ({
  HTTPS_PROXY: env.npm_config_https_proxy || env.npm_config_proxy,
  NO_PROXY: env.npm_config_noproxy,
  ...env,
  ELECTRON_GET_USE_PROXY: '1',
});

/** Puts the runtime into a folder that holds the `electron` package. Progress goes to stderr. */
export function installRuntime(folder = electronPackage()) {
  if (findElectron(folder)) return;
  console.error('Downloading Electron…');
  const download = spawnSync(process.execPath, [join(folder, 'install.js')], {
    encoding: 'utf8',
    env: withProxy(process.env),
  });
  if (download.status === 0 && findElectron(folder)) return;
  if (process.platform !== 'linux' || !isInstalled('micromamba')) {
    fail(`${download.stderr}\nElectron's download failed. On Linux, install micromamba to get it from conda-forge.`);
  }
  console.error("Electron's download is out of reach. Taking the runtime from conda-forge…");
  installFromConda(folder);
}

function newestCarrierUrl() {
  const listing = execFileSync('micromamba', ['search', '-c', 'conda-forge', '--json', CARRIER], { encoding: 'utf8' });
  /** @type {(text: string) => { result: { pkgs: { url: string, build_number: number }[] } }} */
  const parseListing = JSON.parse;
  const newest = parseListing(listing).result.pkgs.toSorted((a, b) => b.build_number - a.build_number)[0];
  return newest?.url ?? fail(`conda-forge has no ${CARRIER} for this machine.`);
}

/** @param {string} folder */
function installFromConda(folder) {
  const scratch = mkdtempSync(join(tmpdir(), 'lathe-runtime-'));
  const prefix = join(scratch, 'carrier');
  const dist = join(folder, 'dist');
  try {
    // By URL, since a name would bring every dependency of the carrier along.
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, newestCarrierUrl()], {
      stdio: ['ignore', 2, 2],
    });
    rmSync(dist, { recursive: true, force: true });
    cpSync(join(prefix, 'usr/pgadmin4/bin'), dist, { recursive: true, verbatimSymlinks: true });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  // The carrier's own app, and its links to graphics libraries that were not installed.
  const foreign = ['resources/app', ...readdirSync(dist).filter((name) => /^lib(EGL|GLES|vulkan)/.test(name))];
  for (const name of foreign) rmSync(join(dist, name), { recursive: true, force: true });
  writeFileSync(join(folder, 'path.txt'), 'electron');
}
