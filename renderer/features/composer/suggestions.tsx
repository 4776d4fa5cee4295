import { SquareSlash } from 'lucide-react';
import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import type { Option } from '#renderer/ui/OptionList.tsx';
import { type OwnCommand, shortName } from '#shared/own-commands.ts';
import { useMentionOptions } from './mention-options.ts';
import { SLASH_COMMANDS, submitDraft } from './submit.ts';

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]*)|([^\s"]*))$/;
const LOOK_BACK = 500;
const MAX_OWN_COMMANDS = 100;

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

/** Completions for the `/command` or `@mention` that ends at the caret. */
export function useSuggestions(beforeCaret: string, replace: (start: number, text: string) => void) {
  const [dismissed, setDismissed] = useState<string>();
  if (dismissed !== undefined && dismissed !== beforeCaret) setDismissed(undefined);
  const typed = dismissed === undefined ? beforeCaret : '';
  const mention = MENTION.exec(typed.slice(-LOOK_BACK));
  const fileQuery = mention?.[1] ?? mention?.[2];
  const mentions = useMentionOptions(fileQuery, (text) => replace(typed.length - (mention?.[0].length ?? 0), text));
  const own = useOwnCommands(typed);
  const dismiss = () => setDismissed(beforeCaret);

  if (mention) return { query: fileQuery ?? '', options: mentions, dismiss };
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
