import { Check, Cloud, GitBranch, Plus } from 'lucide-react';
import { useCallback, useEffect, useRef, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { type Option, OptionList, useOptionList } from '#renderer/ui/OptionList.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import { messageOf } from '#shared/text.ts';
import './changes.css';

const MAX_SHOWN = 100;

export function BranchPicker({ chatId, current, onDone }: { chatId?: string; current: string; onDone: () => void }) {
  const { value: branches, error } = useReply(useCallback(() => invoke('git.branches', { chatId }), [chatId]));
  const [query, setQuery] = useState('');
  const [attempt, setAttempt] = useState<{ name: string; failure?: string }>();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const isSwitching = attempt !== undefined && attempt.failure === undefined;

  const go = (name: string, kind: 'local' | 'remote' | 'new') => {
    if (isSwitching) return;
    if (name === current) return onDone();
    setAttempt({ name });
    invoke('git.switch', { chatId, name, kind }).then(onDone, (failure: unknown) =>
      setAttempt({ name, failure: messageOf(failure) }),
    );
  };
  const typed = query.trim().replaceAll(/\s+/g, '-');
  const options: Option[] = (branches ?? [])
    .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
    .toSorted((one, other) => Number(other.name === typed) - Number(one.name === typed))
    .slice(0, MAX_SHOWN)
    .map(({ name, isRemote, subject }) => ({
      key: `${isRemote} ${name}`,
      label: name,
      detail: subject,
      icon: name === current ? Check : isRemote ? Cloud : GitBranch,
      choose: () => go(name, isRemote ? 'remote' : 'local'),
    }));
  if (typed && branches?.every(({ name }) => name !== typed))
    options.push({
      key: 'new',
      label: `Create ${typed}`,
      detail: `from ${current}`,
      icon: Plus,
      choose: () => go(typed, 'new'),
    });
  const { active, list, fieldProps, onKeyDown } = useOptionList(options, query);
  const failure = attempt?.failure ?? error;
  return (
    <>
      {failure && <Notice tone="danger">{failure}</Notice>}
      {isSwitching && (
        <Notice
          actions={
            <Button size="small" onClick={() => void invoke('git.stop')}>
              Stop
            </Button>
          }
        >{`Switching to \`${attempt.name}\`…`}</Notice>
      )}
      {options.length > 0 && <OptionList {...list} label="Branches" />}
      <TextField
        ref={field}
        label="Branch"
        placeholder="Find a branch, or name a new one"
        value={query}
        onChange={setQuery}
        onEnter={active?.choose}
        onKeyDown={onKeyDown}
        {...fieldProps}
      />
    </>
  );
}
