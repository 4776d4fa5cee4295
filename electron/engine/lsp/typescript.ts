import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { JsonObject } from '#shared/json.ts';
import { appRoot } from '../../base/locations.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';

interface Manifest {
  version?: unknown;
  dependencies?: Record<string, unknown>;
  devDependencies?: Record<string, unknown>;
}

/** A program cannot be started from inside an archive, so the packaged app keeps these beside it. */
export const unpacked = (path: string): string => path.replace(/\.asar(?=[/\\])/, '.asar.unpacked');

const packageFolder = (name: string, from: string) =>
  dirname(createRequire(join(from, 'package.json')).resolve(`${name}/package.json`));

const shipped = (name: string, file: string, from = appRoot) => unpacked(join(packageFolder(name, from), file));

function manifestOf(folder: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8').trimStart()) as Manifest;
  } catch (error) {
    // The package is missing, or only half installed.
    return error instanceof SyntaxError ? undefined : ignoreSystemError(error);
  }
}

const majorOf = (version: unknown) => Number(/\d+/.exec(typeof version === 'string' ? version : '')?.[0]);

/** The TypeScript that the project has installed, or else asks for. Only manifests are read. */
function projectTypeScript(root: string): { major: number; tsserver?: string } {
  const folder = join(root, 'node_modules/typescript');
  const installed = majorOf(manifestOf(folder)?.version);
  const tsserver = join(folder, 'lib/tsserver.js');
  if (installed) return { major: installed, tsserver: existsSync(tsserver) ? realpathSync(tsserver) : undefined };
  const manifest = manifestOf(root);
  return { major: majorOf(manifest?.devDependencies?.typescript ?? manifest?.dependencies?.typescript) };
}

/**
 * tsserver looks for the plugins of a tsconfig.json beside itself, so the shipped one never finds the project's.
 * Left without a path, typescript-language-server would run the project's copy.
 */
export function tsserverOptions(root: string, isTrusted: boolean): JsonObject {
  const own = isTrusted ? projectTypeScript(root).tsserver : undefined;
  return {
    disableAutomaticTypingAcquisition: true,
    tsserver: {
      path: own ?? shipped('typescript-6', 'lib/tsserver.js'),
      useSyntaxServer: 'never',
      // Its own watchers lag behind the disk, and nothing tells when they have caught up.
      useClientFileWatcher: true,
    },
  };
}

const NO_TYPINGS = {
  disableAutomaticTypeAcquisition: true,
  tsserver: { automaticTypeAcquisition: { enabled: false } },
};

/** TypeScript 7's native program, which is both the compiler and the server. */
export function shippedCompiler(): string {
  const program = process.platform === 'win32' ? 'lib/tsc.exe' : 'lib/tsc';
  const platform = `@typescript/typescript-${process.platform}-${process.arch}`;
  return shipped(platform, program, packageFolder('typescript', appRoot));
}

/** Which of the shipped servers suits the project, and how to start it. */
export function shippedTypeScript(root: string, isTrusted: boolean) {
  const { major, tsserver } = projectTypeScript(root);
  if (major < 7) {
    const isOwn = isTrusted && tsserver !== undefined;
    return {
      label: `typescript-language-server with ${isOwn ? `the project's TypeScript ${major}` : 'TypeScript 6'}`,
      command: process.execPath,
      args: [shipped('typescript-language-server', 'lib/cli.mjs'), '--stdio'],
      env: { ELECTRON_RUN_AS_NODE: '1' },
      initOptions: tsserverOptions(root, isTrusted),
    };
  }
  return {
    label: 'TypeScript 7',
    command: shippedCompiler(),
    args: ['--lsp', '--stdio'],
    initOptions: { userPreferences: NO_TYPINGS },
    settings: { 'js/ts': NO_TYPINGS, typescript: NO_TYPINGS, javascript: NO_TYPINGS },
  };
}
