import { ArrowUp, Paperclip, Square } from 'lucide-react';
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { useCurrentChatId, useIsBusy } from '#renderer/store/chats.ts';
import { runCommand } from '#renderer/store/commands.ts';
import { changeDraft, COMPOSER_ID, draftKey, EMPTY_PROMPT, useDrafts } from '#renderer/store/drafts.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { OptionList, useOptionList } from '#renderer/ui/OptionList.tsx';
import { TextArea } from '#renderer/ui/TextField.tsx';
import { attachFiles, useFileDrop } from './attach.ts';
import { DraftFiles } from './DraftFiles.tsx';
import { useModeKey } from './mode-choice.ts';
import { ModePicker } from './ModePicker.tsx';
import { Queue } from './Queue.tsx';
import { isSendable, submitDraft } from './submit.ts';
import { useSuggestions } from './suggestions.tsx';
import { usePromptHistory } from './use-prompt-history.ts';
import './composer.css';

function MessageField({ draftId, isBusy }: { draftId: string; isBusy: boolean }) {
  const text = useDrafts((drafts) => (drafts[draftId] ?? EMPTY_PROMPT).text);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const setText = (next: string) => changeDraft(draftId, { text: next });

  function edit(next: string): void {
    setText(next);
    setCaret(field.current?.selectionStart ?? 0);
  }

  /** Edits the element first, so that the caret ends up after the new text. */
  function replace(start: number, replacement: string): void {
    field.current?.setRangeText(replacement, start, caret, 'end');
    edit(field.current?.value ?? text);
  }

  const suggestions = useSuggestions(text.slice(0, caret), replace);
  const { active, list, fieldProps, onKeyDown: steerList } = useOptionList(suggestions.options, suggestions.query);
  const recall = usePromptHistory(text, setText);
  const stepMode = useModeKey();
  useEffect(() => field.current?.focus(), []);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    stepMode(event);
    if (!active) return recall(event);
    steerList(event);
    if (event.key !== 'Tab' || event.shiftKey) return;
    event.preventDefault();
    active.choose();
  }

  function onPaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData;
    // Office programs copy a picture of the selection along with its text.
    if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    void attachFiles([...files]);
  }

  return (
    <>
      {active && <OptionList label="Suggestions" className="popup composer-suggestions" {...list} />}
      <TextArea
        ref={field}
        id={COMPOSER_ID}
        label="Message"
        placeholder={isBusy ? 'Add a message for the next step' : 'Ask for a change, or about the code'}
        value={text}
        onChange={edit}
        onSelect={(event) => setCaret(event.currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
        // A mention that is typed out in full needs no completing.
        onEnter={active && active.key !== suggestions.query ? active.choose : () => void submitDraft()}
        onEscape={active && suggestions.dismiss}
        onBlur={suggestions.dismiss}
        onPaste={onPaste}
        {...fieldProps}
      />
    </>
  );
}

function AttachButton() {
  const picker = useRef<HTMLInputElement>(null);
  function attachPicked(input: HTMLInputElement): void {
    void attachFiles([...(input.files ?? [])]);
    input.value = '';
  }
  return (
    <>
      <IconButton icon={Paperclip} label="Attach images or files" onClick={() => picker.current?.click()} />
      <input ref={picker} type="file" multiple hidden onChange={(event) => attachPicked(event.target)} />
    </>
  );
}

export function Composer({ placePicker, modelPicker }: { placePicker: ReactNode; modelPicker: ReactNode }) {
  const chatId = useCurrentChatId();
  const draftId = draftKey(chatId);
  const isBusy = useIsBusy();
  const canSend = useDrafts((drafts) => isSendable(drafts[draftId] ?? EMPTY_PROMPT));
  const isDropTarget = useFileDrop();
  return (
    <div className="composer" data-drop={isDropTarget}>
      {chatId && <Queue chatId={chatId} />}
      <DraftFiles draftId={draftId} />
      <MessageField draftId={draftId} isBusy={isBusy} />
      <div className="composer-bar">
        {placePicker}
        <ModePicker />
        {modelPicker}
        <span className="spacer" />
        <AttachButton />
        {(canSend || !isBusy) && (
          <IconButton
            variant="primary"
            className="composer-send"
            icon={ArrowUp}
            label={isBusy ? 'Queue' : 'Send'}
            shortcut="Enter"
            disabled={!canSend}
            onClick={() => void submitDraft()}
          />
        )}
        {isBusy && (
          <Button
            className="composer-stop"
            icon={Square}
            aria-label="Stop"
            title="Stop the turn"
            shortcut="Esc"
            singleClick
            onClick={() => runCommand('stop')}
          />
        )}
      </div>
    </div>
  );
}
