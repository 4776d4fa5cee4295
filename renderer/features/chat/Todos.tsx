import { clsx } from 'clsx';
import { ChevronUp, Circle, CircleCheck, CircleDot, ListChecks, X } from 'lucide-react';
import { useState } from 'react';
import { create } from 'zustand';
import { useChats, useIsBusy } from '#renderer/store/chats.ts';
import { focusComposer } from '#renderer/store/drafts.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import type { Todo } from '#shared/tool-result.ts';
import './todos.css';

const MARKS = {
  pending: <Circle aria-label="To do" />,
  in_progress: <CircleDot aria-label="In progress" />,
  completed: <CircleCheck aria-label="Done" />,
};

/** By chat, the list that the user has put away, as JSON. It comes back when the model changes it. */
const useHidden = create<Record<string, string>>(() => ({}));

export const Checklist = ({ todos, className }: { todos: Todo[]; className?: string }) => (
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
  <ul className={clsx('checklist', className)} aria-label="To-do list" tabIndex={0}>
    {todos.map(({ content, status }, index) => (
      <li key={index} data-status={status}>
        {MARKS[status]}
        <span>
          <CodeText text={content} />
        </span>
      </li>
    ))}
  </ul>
);

/** One line above the composer, for as long as anything is left to do. */
export function OpenTodos({ chatId }: { chatId: string }) {
  const todos = useChats(({ current }) => current?.status.todos) ?? [];
  const hidden = useHidden((lists) => lists[chatId]);
  const isBusy = useIsBusy();
  const [isOpen, setOpen] = useState(false);
  const next = todos.find(({ status }) => status === 'in_progress') ?? todos.find(({ status }) => status === 'pending');
  if (!next || hidden === JSON.stringify(todos)) return null;
  const hide = () => (useHidden.setState({ [chatId]: JSON.stringify(todos) }), focusComposer());
  return (
    <section className="open-todos" aria-label="To-dos">
      <header>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ListChecks />
          <span className="open-todos-count">
            {todos.filter(({ status }) => status === 'completed').length} of {todos.length} done
          </span>
          <span className="truncate">{!isOpen && <CodeText text={next.content} />}</span>
          <ChevronUp />
        </button>
        {!isBusy && <IconButton size="small" icon={X} label="Hide the to-do list" onClick={hide} />}
      </header>
      {isOpen && <Checklist todos={todos} />}
    </section>
  );
}
