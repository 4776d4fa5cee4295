// A real project in the test's own process, with a user who can answer.
import { expect, onTestFinished } from 'vitest';
import { engineOf } from '#electron/engine/api/engine.ts';
import { Project } from '#electron/engine/project/project.ts';
import type { Events } from '#shared/api/map.ts';
import type { Answer } from '#shared/approval.ts';
import { reduceChat } from '#shared/chat-reducer.ts';
import type { ChatState } from '#shared/chat.ts';
import type { FormReply } from '#shared/form.ts';
import type { Mode } from '#shared/permissions.ts';
import type { Scratch } from './scratch.ts';
import { projectContext, windowCapabilities } from './unit.ts';

/** Opens the scratch project on its crush.json, with one chat, which is seen as a window would see it. */
export async function openEngine(
  place: Scratch,
  {
    yolo = false,
    mode = 'ask',
    chatId = '',
    workspace,
  }: { yolo?: boolean; mode?: Mode; chatId?: string; workspace?: string } = {},
) {
  let shown: ChatState | undefined;
  const context = projectContext(place, {
    capabilities: windowCapabilities(),
    emit(name, payload) {
      const batch = payload as Events['chat.events'];
      if (name === 'chat.events' && batch.chatId === chatId)
        shown = structuredClone(batch.events).reduce(reduceChat, shown);
    },
  });
  const project = await Project.open(context, { yolo });
  onTestFinished(() => project.close());
  chatId ||= project.chats.create({ mode, workspace }).id;
  const chat = project.chats.get(chatId);
  chat.open();

  const send = (text = 'Do the task.') => project.chats.send(chatId, { text, images: [], attachments: [] });
  const approval = async () => {
    await expect.poll(() => chat.approvals.list().length, { interval: 5 }).toBeGreaterThan(0);
    return chat.approvals.list()[0];
  };
  return {
    project,
    workspace: project.workspaceOf(chatId),
    /** The API, as a front end has it. */
    request: engineOf(project).request,
    context,
    chatId,
    chat,
    send,
    /** Waits for the next question. */
    approval,
    /** Waits for the next form, replies to it, and returns it. */
    async reply(reply: FormReply) {
      const { forms } = project.chats.get(chatId).state;
      await expect.poll(() => forms.list().length, { interval: 5 }).toBeGreaterThan(0);
      const [form] = forms.list();
      forms.reply(form.id, reply);
      await expect.poll(() => forms.list(), { interval: 5 }).not.toContainEqual(form);
      return form;
    },
    /** The state that the events so far have built. */
    shown: () => shown as ChatState,
    /** What is stored. */
    items: () => chat.state.items.all(),
    calls: () => chat.state.items.all().filter((item) => item.kind === 'call'),
    /** Sends a message, and waits for the turn's outcome. */
    turn: (text?: string) => {
      send(text);
      return chat.outcome;
    },
    answer: async (answer: Answer = { kind: 'allow' }) => {
      const asked = await approval();
      chat.approvals.answer(asked.id, answer);
      await expect.poll(() => chat.approvals.list(), { interval: 5 }).not.toContainEqual(asked);
      return asked;
    },
  };
}
