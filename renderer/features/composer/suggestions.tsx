import { File, Folder, SquareSlash } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import type { Option } from '#renderer/ui/OptionList.tsx';
import { type OwnCommand, shortName } from '#shared/own-commands.ts';
import { SLASH_COMMANDS, submitDraft } from './submit.ts';

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]*)|([^\s"]*))$/;
const LOOK_BACK = 500;
const MAX_OWN_COMMANDS = 100;

/** Lists the files afresh for each mention, since the agent and the user keep adding to them. */
function useFileMatches(query: string | undefined): string[] {
  const [index, setIndex] = useState<{ search: (query: string) => string[] }>();
  const isWanted = query !== undefined;
  useEffect(() => {
    if (!isWanted) return;
    Promise.all([import('./file-index.ts'), invoke('workspace.files')]).then(
      ([{ indexFiles }, files]) => setIndex({ search: indexFiles(files) }),
      toastError,
    );
  }, [isWanted]);
  return useMemo(() => (index && query !== undefined ? index.search(query) : []), [index, query]);
}

/** Listed afresh for each `/`, since files and servers come and go. */
function useOwnCommands(typed: string): OwnCommand[] {
  const [all, setAll] = useState<OwnCommand[]>([]);
  const isWanted = /^\/[^\s/]*$/.test(typed);
  useEffect(() => {
    if (isWanted) invoke('workspace.commands', {}).then(setAll, toastError);
  }, [isWanted]);
  const start = typed.slice(1).toLowerCase();
  const fits = (name: string) => [name, shortName(name)].some((each) => each.toLowerCase().startsWith(start));
  return isWanted ? all.filter(({ name }) => fits(name) && !SLASH_COMMANDS.has(`/${name}`)) : [];
}

function fileOption(path: string, insert: (text: string) => void): Option {
  const nameStart = path.lastIndexOf('/', path.length - 2) + 1;
  return {
    key: path,
    label: path.slice(nameStart),
    detail: path.slice(0, nameStart),
    icon: path.endsWith('/') ? Folder : File,
    choose: () => insert(/\s/.test(path) ? `@"${path}" ` : `@${path} `),
  };
}

/** Completions for the `/command` or `@mention` that ends at the caret. */
export function useSuggestions(beforeCaret: string, replace: (start: number, text: string) => void) {
  const [dismissed, setDismissed] = useState<string>();
  if (dismissed !== undefined && dismissed !== beforeCaret) setDismissed(undefined);
  const typed = dismissed === undefined ? beforeCaret : '';
  const mention = MENTION.exec(typed.slice(-LOOK_BACK));
  const fileQuery = mention?.[1] ?? mention?.[2];
  const files = useFileMatches(fileQuery);
  const own = useOwnCommands(typed);
  const dismiss = () => setDismissed(beforeCaret);

  if (mention) {
    const insert = (text: string) => replace(typed.length - mention[0].length, text);
    return { query: fileQuery ?? '', options: files.map((path) => fileOption(path, insert)), dismiss };
  }
  const commands = [...SLASH_COMMANDS].filter(([name]) => typed && name.startsWith(typed));
  const options = commands.map(([name, { detail }]): Option => {
    const choose = () => {
      replace(0, name);
      void submitDraft();
    };
    return { key: name, label: name, detail, icon: SquareSlash, choose };
  });
  for (const { name, hint, description } of own.slice(0, MAX_OWN_COMMANDS)) {
    const key = `/${name}`;
    const detail = [hint, description].filter(Boolean).join(' · ');
    options.push({ key, label: key, detail, icon: SquareSlash, choose: () => replace(0, `${key} `) });
  }
  return { query: typed, options, dismiss };
}
