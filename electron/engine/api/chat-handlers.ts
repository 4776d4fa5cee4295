import { join } from 'node:path';
import { writeFile } from 'atomically';
import { app, dialog } from 'electron';
import type { chatRequests } from '#shared/api/chats.ts';
import INIT_PROMPT from '../../../resources/prompts/init.md?raw';
import { chatMarkdown } from '../chat/chat-markdown.ts';
import type { Handlers } from './handler.ts';

export const chatHandlers: Handlers<typeof chatRequests> = {
  'chats.list': (_, { project }) => project.chats.list(),
  'chats.search': ({ query }, { project }) => project.chats.search(query),
  'chats.prompts': (_, { project }) => project.chats.prompts(),
  'chats.create': (settings, { project }) => project.chats.create(settings),
  'chat.open': ({ chatId }, { project }) => project.chats.get(chatId).open(),
  'chat.loadEarlier': ({ chatId, beforeItemId }, { project }) =>
    project.chats.get(chatId).state.publishEarlier(beforeItemId),
  'chat.send': ({ chatId, prompt }, { project }) => project.chats.send(chatId, prompt),
  'chat.editQueued': ({ chatId, id, text }, { project }) => project.chats.get(chatId).editQueued(id, text),
  'chat.stop': ({ chatId }, { project }) => project.chats.get(chatId).stop(),
  'chat.retry': ({ chatId }, { project }) => project.chats.get(chatId).retry(),
  'chat.compact': ({ chatId }, { project }) => project.chats.get(chatId).compact(),
  'chat.answer': ({ chatId, approvalId, answer }, { project }) =>
    project.chats.get(chatId).state.approvals.answer(approvalId, answer),
  'chat.rename': ({ chatId, title }, { project }) => project.chats.rename(chatId, title),
  'chat.delete': ({ chatId }, { project }) => project.deleteChat(chatId),

  'chat.init'({ chatId }, { project }) {
    const file = project.config.current.initializeAs;
    const text = INIT_PROMPT.trim().replaceAll('{file}', () => file);
    project.chats.send(chatId, { text, images: [], attachments: [] }, `Draft ${file}`);
  },

  'chat.configure'({ chatId, mode, model }, { project }) {
    const { state } = project.chats.get(chatId);
    if (mode) state.set('mode', mode);
    if (model) state.set('model', model);
  },

  async 'chat.export'({ chatId }, { project, window }) {
    const { title } = project.chats.summary(chatId);
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath: join(app.getPath('downloads'), `${title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || 'Chat'}.md`),
      filters: [{ name: 'Markdown', extensions: ['md'] }],
    });
    if (canceled) return undefined;
    await writeFile(filePath, chatMarkdown(title, project.chats.get(chatId).state.items.all()));
    return filePath;
  },
};
