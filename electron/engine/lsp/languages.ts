import { basename, extname } from 'node:path';

/** The protocol's language ids, where they differ from the file's extension. */
const EXTENSIONS: Record<string, string[]> = {
  typescript: ['ts', 'mts', 'cts'],
  typescriptreact: ['tsx'],
  javascript: ['js', 'mjs', 'cjs'],
  javascriptreact: ['jsx'],
  python: ['py', 'pyi'],
  rust: ['rs'],
  c: ['c', 'h'],
  cpp: ['cpp', 'cc', 'cxx', 'hpp', 'hh', 'hxx'],
  'objective-c': ['m'],
  'objective-cpp': ['mm'],
  csharp: ['cs'],
  fsharp: ['fs'],
  ruby: ['rb'],
  kotlin: ['kt', 'kts'],
  elixir: ['ex', 'exs'],
  erlang: ['erl'],
  haskell: ['hs'],
  ocaml: ['ml', 'mli'],
  clojure: ['clj', 'cljs'],
  perl: ['pl', 'pm'],
  shellscript: ['sh', 'bash', 'zsh'],
  markdown: ['md'],
  terraform: ['tf'],
  latex: ['tex'],
  yaml: ['yaml', 'yml'],
};
const NAMED_AS_EXTENSION = 'go java php lua nix zig swift dart scala css html json toml vue svelte sql'.split(' ');

const LANGUAGES = new Map(Object.entries(EXTENSIONS).flatMap(([id, list]) => list.map((ending) => [ending, id])));

export const isLanguage = (name: string): boolean =>
  Object.hasOwn(EXTENSIONS, name) || NAMED_AS_EXTENSION.includes(name);

export function languageOf(path: string): string {
  const ending = (extname(path).slice(1) || basename(path)).toLowerCase();
  return LANGUAGES.get(ending) ?? ending;
}

/** A file type is an extension, with or without its dot, a whole file name, or a language id. */
export function hasFiletype(path: string, filetypes: string[]): boolean {
  const name = `.${basename(path).toLowerCase()}`;
  const language = languageOf(path);
  return filetypes.some((type) => type === language || name.endsWith(`.${type}`));
}

export const normalizeFiletype = (type: string): string => type.toLowerCase().replace(/^\*?\./, '');
