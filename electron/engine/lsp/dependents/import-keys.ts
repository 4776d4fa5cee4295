// Which files an import may mean. An import and a file each have some keys, and may belong together if they share one.
// That errs on the wide side, which costs a needless check at worst, and needs no resolver for each toolchain.
import { basename, dirname, join, posix, sep } from 'node:path';
import { parse } from 'jsonc-parser';
import { isObject, type Json } from '#shared/json.ts';
import { languageOf } from '../languages.ts';

/** A name that a manifest gives to some paths. Both may hold one `*`. */
export interface Alias {
  pattern: string;
  targets: string[];
  /** For a package, whose targets are often built files: any file of that name in this folder may be the source. */
  folder?: string;
}

const ENDING = /(?:\.d)?\.(?:[cm]?[jt]sx?|pyi?)$/;
const FOLDER_MODULE = /\/(?:index|__init__)$/;

const withSlashes = (path: string) => path.replaceAll(sep, '/');
const moduleOf = (path: string) => withSlashes(path).replace(ENDING, '').replace(/\/$/, '');

export const isManifest = (path: string): boolean => /^(?:package|[jt]sconfig.*)\.json$/.test(basename(path));

const stringsIn = (value: Json | undefined): string[] =>
  typeof value === 'string'
    ? [value]
    : Object.values(typeof value === 'object' ? (value ?? {}) : {}).flatMap(stringsIn);

const aliasesOf = (map: Json | undefined, folder?: string): Alias[] =>
  Object.entries(isObject(map) ? map : {}).map(([pattern, targets]) => ({
    pattern,
    targets: stringsIn(targets),
    folder,
  }));

export function aliasesIn(path: string, text: string): Alias[] {
  const manifest = parse(text) as Json | undefined;
  if (!isObject(manifest)) return [];
  const { compilerOptions, name, imports, exports, main, module, types, typings } = manifest;
  if (basename(path) !== 'package.json') return isObject(compilerOptions) ? aliasesOf(compilerOptions.paths) : [];
  const folder = withSlashes(dirname(path));
  if (typeof name !== 'string') return aliasesOf(imports, folder);
  const subpaths = aliasesOf(exports, folder).filter(({ pattern }) => pattern.startsWith('./'));
  const entries = [isObject(exports) && subpaths.length > 0 ? exports['.'] : exports, main, module, types, typings];
  return [
    ...aliasesOf(imports, folder),
    ...subpaths.map((alias) => ({ ...alias, pattern: name + alias.pattern.slice(1) })),
    { pattern: name, targets: ['index', ...entries.flatMap(stringsIn)], folder },
    { pattern: `${name}/*`, targets: ['*'], folder },
  ];
}

export function checksJs(text: string): boolean {
  const manifest = parse(text) as Json | undefined;
  return isObject(manifest) && isObject(manifest.compilerOptions) && manifest.compilerOptions.checkJs === true;
}

function keysByAlias(specifier: string, { pattern, targets, folder }: Alias): string[] {
  const [head = '', tail] = pattern.split('*');
  if (tail === undefined ? specifier !== head : !specifier.startsWith(head) || !specifier.endsWith(tail)) return [];
  const starred = specifier.slice(head.length, specifier.length - (tail?.length ?? 0));
  return targets.map((target) => {
    const module = moduleOf(posix.normalize(target.replace('*', () => starred))).replace(/^(?:\.\.\/)+/, '');
    return folder ? `${folder}/**/${posix.basename(module)}` : module;
  });
}

const isRelative = (specifier: string) => /^\.\.?(?:\/|$)/.test(specifier);

/** A key is a whole path, the end of one, or a name within a folder. */
export function keysOfImport(specifier: string, importer: string, aliases: Alias[]): string[] {
  if (isRelative(specifier)) {
    const module = moduleOf(join(dirname(importer), specifier));
    // What is imported from a package's built files has its source elsewhere in the package.
    const built = /^(.*)\/(?:dist|build|lib|out)(?:\/|$)/.exec(module);
    return built ? [module, `${built[1]}/**/${built[0] === module ? 'index' : posix.basename(module)}`] : [module];
  }
  if (languageOf(importer) === 'python') return [specifier];
  const aliased = aliases.flatMap((alias) => keysByAlias(specifier, alias));
  // Otherwise `baseUrl` may resolve it, or an alias in a manifest that is generated or installed.
  const module = moduleOf(specifier);
  return aliased.length > 0 ? [...aliased, module] : [module.replace(/^[@~$#][^/]*\//, '').replace(/^\$/, '')];
}

export function keysOfFile(path: string): string[] {
  const module = moduleOf(path);
  const modules = FOLDER_MODULE.test(module) ? [module, posix.dirname(module)] : [module];
  return modules.flatMap((each) => {
    const segments = each.split('/');
    return segments.flatMap((_, index) => [
      segments.slice(index).join('/'),
      `${segments.slice(0, index).join('/')}/**/${segments.at(-1)}`,
    ]);
  });
}
