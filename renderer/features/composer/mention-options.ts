import { AtSign, Braces, File, Folder } from 'lucide-react';
import { useCallback } from 'react';
import { useFileMatches } from '#renderer/store/file-search.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useLastReply, useReply } from '#renderer/store/use-reply.ts';
import { useWorktreeRoot } from '#renderer/store/worktrees.ts';
import type { Option } from '#renderer/ui/OptionList.tsx';

const MAX_SYMBOLS = 30;
/** A path, and then lines or a symbol, either of which may be half typed. */
const PARTS = /^(.*?)(?:(:[\d-]*|#L\d[\dL-]*)|#([\p{L}\p{N}_$.]*))?$/u;
const PACKAGE = /^[a-z\d-]+(\/[a-z\d_-]+)+$/;
/** What is typed before a search of all files for a declaration is worth it. */
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]{2,99}$/u;

/** The symbols of one file, or without one the declarations of all, whose names fit. */
function useSymbols(file: string | undefined, start: string | undefined): { path: string; name: string }[] {
  const workspace = useWorktreeRoot();
  const { value: outline = [] } = useReply(
    useCallback(async () => (file ? invoke('files.outline', { workspace, path: file }) : []), [workspace, file]),
  );
  const searched = !file && NAME.test(start ?? '') ? start : undefined;
  const { value: declared = [] } = useLastReply(
    useCallback(
      async () => (searched ? invoke('files.declarations', { workspace, start: searched }) : []),
      [workspace, searched],
    ),
  );
  const wanted = start?.toLowerCase() ?? '';
  const names = [...new Set(outline.map(({ name }) => name))];
  const all = file ? names.map((name) => ({ path: file, name })) : searched ? declared : [];
  const isExact = ({ name }: { name: string }) => Number(`.${name}`.endsWith(`.${start}`));
  return all
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => isExact(b) - isExact(a))
    .slice(0, MAX_SYMBOLS);
}

/** Whether the letters are a piece of the path, the starts of its words, or its last name in short, as `crt` is `cart.ts`. */
function isShortFor(letters: string, path: string): boolean {
  const [wanted, whole] = [letters.toLowerCase(), path.toLowerCase()];
  if (whole.includes(wanted) || /[./]/.test(wanted)) return true;
  const starts = wanted.split('').map((letter) => RegExp.escape(letter));
  if (new RegExp(`(?:^|[/ ._-])${starts.join('(?:.*[/ ._-])?')}`).test(whole)) return true;
  const name = whole.slice(whole.lastIndexOf('/', whole.length - 2) + 1);
  let at = -1;
  return name[0] === wanted[0] && wanted.split('').every((letter) => (at = name.indexOf(letter, at + 1)) >= 0);
}

/** Completions for what follows an `@`. An option's key is the mention that it makes. */
export function useMentionOptions(query: string | undefined, insert: (text: string) => void): Option[] {
  const [, path, lines = '', symbol] = query === undefined ? [] : (PARTS.exec(query) ?? []);
  const matches = useFileMatches(path, 'files and folders') ?? [];
  const files = lines || symbol !== undefined ? matches.filter((match) => !match.endsWith('/')) : matches;
  const symbols = useSymbols(symbol !== undefined && path ? files[0] : undefined, lines ? undefined : (symbol ?? path));
  if (query === undefined) return [];

  const option = (key: string, rest: Pick<Option, 'label' | 'detail' | 'icon'>): Option => ({
    ...rest,
    key,
    choose: () => insert(/\s/.test(key) ? `@"${key}" ` : `@${key} `),
  });
  const ofSymbols = symbols.map((each) =>
    option(`${each.path}#${each.name}`, { label: each.name, detail: each.path, icon: Braces }),
  );
  if (symbol !== undefined) return ofSymbols;
  const range = lines.replace(/[:-]$/, '');
  const ofFiles = files.map((file) => {
    const nameStart = file.lastIndexOf('/', file.length - 2) + 1;
    const icon = file.endsWith('/') ? Folder : File;
    return option(file + range, { label: file.slice(nameStart) + range, detail: file.slice(0, nameStart), icon });
  });
  const options = [...ofFiles, ...ofSymbols];

  // Enter must not turn a package, a handle or a decorator into a path that only happens to have its letters.
  const startsPath = files.some((file) => file.startsWith(query)) && !query.startsWith('types/');
  const isOtherWord = PACKAGE.test(query) ? !startsPath : !files[0] || !isShortFor(path ?? '', files[0]);
  if (options.length === 0 || !isOtherWord) return options;
  const asTyped = option(query, { label: `@${query}`, detail: 'Leave as typed', icon: AtSign });
  return [asTyped, ...options.filter(({ key }) => key !== query)];
}
