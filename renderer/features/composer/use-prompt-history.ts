import { type KeyboardEvent, useRef } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';

/** The arrows walk through earlier prompts, from an empty box and for as long as nothing is edited. */
export function usePromptHistory(text: string, setText: (text: string) => void) {
  const walk = useRef({ prompts: [''], index: 0 });

  function goTo(index: number): void {
    const prompt = walk.current.prompts[index];
    if (prompt === undefined) return;
    walk.current.index = index;
    setText(prompt);
  }

  return (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const field = event.currentTarget;
    const isUp = event.key === 'ArrowUp';
    if ((!isUp && event.key !== 'ArrowDown') || event.shiftKey || event.altKey || event.metaKey) return;
    if (text === '') {
      if (!isUp) return;
      invoke('chats.prompts').then((prompts) => {
        walk.current = { prompts: ['', ...prompts], index: 0 };
        if (field.value === '') goTo(1);
      }, toastError);
      return;
    }
    const beyondCaret = isUp ? text.slice(0, field.selectionStart) : text.slice(field.selectionEnd);
    if (text !== walk.current.prompts[walk.current.index] || beyondCaret.includes('\n')) return;
    event.preventDefault();
    goTo(walk.current.index + (isUp ? 1 : -1));
  };
}
