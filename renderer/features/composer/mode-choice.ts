import type { KeyboardEvent } from 'react';
import { create } from 'zustand';
import { configureChat, useChats, useCurrentChatId } from '#renderer/store/chats.ts';
import { useConfigStatus } from '#renderer/store/config.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toast, toastError } from '#renderer/store/layout.ts';
import { usePermissions } from '#renderer/store/permissions.ts';
import { type Mode, MODES } from '#shared/permissions.ts';

/** A running turn must not act in a mode that the user only steps through. */
const PAUSE_MS = 800;

interface ModeStep {
  chatId: string;
  mode: Mode;
}

/** Where the key has led, until the chat's status says the same. */
const useStep = create<{ step?: ModeStep }>(() => ({}));
let pause: ReturnType<typeof setTimeout> | undefined;

function forgetStep(): void {
  clearTimeout(pause);
  pause = undefined;
  useStep.setState({ step: undefined });
}

useChats.subscribe(({ currentId, current }) => {
  const { step } = useStep.getState();
  if (step && !pause && (step.chatId !== currentId || step.mode === current?.status.mode)) forgetStep();
});

const activityOf = (chatId: string) => useChats.getState().list?.find(({ id }) => id === chatId)?.activity ?? 'idle';

function applyStep(): void {
  const { step } = useStep.getState();
  clearTimeout(pause);
  pause = undefined;
  if (!step) return;
  // A new mode could settle the question.
  if (activityOf(step.chatId) === 'waiting') {
    forgetStep();
    return toast('A question came up, so the mode stays as it was.', { tone: 'warning', chatId: step.chatId });
  }
  invoke('chat.configure', step).catch((error: unknown) => {
    forgetStep();
    toastError(error);
  });
}

export function chooseMode(mode: Mode): void {
  forgetStep();
  configureChat({ mode });
}

export function useMode(): Mode {
  const chatId = useCurrentChatId();
  const stepped = useStep(({ step }) => (step && step.chatId === chatId ? step.mode : undefined));
  const chosen = useChats(({ current, newChat }) => (current?.status ?? newChat).mode);
  const defaultMode = useConfigStatus()?.defaultMode;
  return stepped ?? chosen ?? defaultMode ?? 'ask';
}

/** Returns a listener in which Shift+Tab steps to the next mode. While a question is open, it leads to that instead. */
export function useModeKey(): (event: KeyboardEvent) => void {
  const current = useMode();
  const hasSandbox = usePermissions('permissions.sandbox').value?.available;
  return (event) => {
    if (event.key !== 'Tab' || !event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) {
      if (pause && event.key !== 'Shift') applyStep();
      return;
    }
    const { currentId: chatId, current: chat } = useChats.getState();
    if (chat?.status.activity === 'waiting') return;
    event.preventDefault();
    if (event.repeat || (chatId && !chat)) return;
    const modes = MODES.filter((mode) => mode !== 'sandboxed-auto' || hasSandbox);
    const mode = modes[modes.indexOf(current) + 1] ?? 'ask';
    if (!chatId) return configureChat({ mode });
    clearTimeout(pause);
    useStep.setState({ step: { chatId, mode } });
    if (chat?.status.activity === 'idle') applyStep();
    else pause = setTimeout(applyStep, PAUSE_MS);
  };
}
