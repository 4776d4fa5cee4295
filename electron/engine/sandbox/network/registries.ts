// The hosts that packages come from.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../../base/context.ts';
import type { Destination } from '../../../base/enclosure.ts';
import { userFolders } from '../../../base/locations.ts';
import { isLoopback } from '../../../base/loopback.ts';
import { ignoreSystemError } from '../../../base/system-errors.ts';

/** None that takes anybody's files, as GitHub and the clouds' stores do. */
const USUAL = [
  'registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com jsr.io npm.jsr.io nodejs.org',
  'pypi.org files.pythonhosted.org conda.anaconda.org repo.anaconda.com',
  'proxy.golang.org sum.golang.org',
  'crates.io index.crates.io static.crates.io static.rust-lang.org',
  'repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org',
  'rubygems.org index.rubygems.org api.nuget.org repo.packagist.org repo.hex.pm pub.dev',
].flatMap((line) => line.split(' '));

const MIRROR_VARIABLE =
  /^((npm_config|yarn|yarn_npm|bun_config|corepack_npm)_registry(_server)?|(pip|uv)_(extra_|default_)?index(_url)?|goproxy|cargo_registries_\w+_index|rustup_dist_server)$/i;

/** A setting that names a mirror, with the lines that continue it. */
const MIRROR_SETTING =
  /^[ \t]*(?:(?:@[\w.-]+:)?registry|npmRegistryServer|(?:extra[-_])?index(?:[-_]url)?|url|GOPROXY)\b.*(?:\r?\n[ \t]+["']?http.*)*|<url>[^<]*/gim;

function settingsFiles(env: Environment): string[] {
  const { home, config } = userFolders(env);
  const cargo = env.CARGO_HOME || join(home, '.cargo');
  return [
    ...['.npmrc', '.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.pip/pip.conf', '.m2/settings.xml'].map((name) =>
      join(home, name),
    ),
    ...[config, join(home, 'Library/Application Support')].flatMap((folder) =>
      ['pip/pip.conf', 'uv/uv.toml', 'go/env', 'pnpm/rc'].map((name) => join(folder, name)),
    ),
    ...['config.toml', 'config'].map((name) => join(cargo, name)),
    '/etc/pip.conf',
    '/etc/uv/uv.toml',
  ];
}

/** As `host:port`. Only the user's own settings count: a project could name any host. */
async function mirrorsOf(env: Environment): Promise<string[]> {
  const files = await Promise.all(settingsFiles(env).map((path) => readFile(path, 'utf8').catch(ignoreSystemError)));
  const settings = [
    ...Object.entries(env).flatMap(([name, value]) => (MIRROR_VARIABLE.test(name) ? value : [])),
    ...files.flatMap((text) => text?.replace(/<!--[^]*?-->/g, '').match(MIRROR_SETTING) ?? []),
  ];
  return (settings.join('\n').match(/https?:\/\/[^\s"',|<]+/g) ?? []).flatMap((address) => {
    const url = URL.parse(address);
    if (!url) return [];
    return `${isLoopback(url) ? 'localhost' : url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
  });
}

export async function isRegistry({ host, port }: Destination, env: Environment): Promise<boolean> {
  return (USUAL.includes(host) && port === 443) || (await mirrorsOf(env)).includes(`${host}:${port}`);
}
