import type { chatRequests } from '#shared/api/chats.ts';
import INIT_PROMPT from '../../../resources/prompts/init.md?raw';
import { plainTitle } from '../chat/title.ts';
import { replaceFile } from '../files/write.ts';
import { approvePlan } from '../project/plans.ts';
import { loadDrafts, saveDraft } from '../store/drafts.ts';
import { expandCommand } from '../workspace/own-commands.ts';
import { capability, type ProjectHandlers } from './handler.ts';

export const chatHandlers: ProjectHandlers<typeof chatRequests> = {
  'chats.list': (_, { chats }) => chats.list(),
  'chats.search': ({ query }, { chats }) => chats.search(query),
  'chats.prompts': (_, { chats }) => chats.prompts(),
  async 'chats.create'({ mode, model, worktree }, { chats, config, worktrees }) {
    const workspace = worktree && (await worktrees.create(worktree));
    return chats.create({ mode: mode ?? config.current.defaultMode, model, workspace });
  },
  'chat.open': ({ chatId }, { chats }) => chats.get(chatId).open(),
  'chat.loadEarlier': ({ chatId, beforeItemId, untilItemId }, { chats }) =>
    chats.get(chatId).loadEarlier(beforeItemId, untilItemId),
  'chat.find': ({ chatId, query }, { chats }) => chats.get(chatId).state.items.find(query),
  'chat.outcome': ({ chatId }, { chats }) => chats.get(chatId).outcome,
  'chat.configure': ({ chatId, ...choices }, { chats }) => chats.get(chatId).configure(choices),
  'chat.editQueued': ({ chatId, id, text }, { chats }) => chats.get(chatId).editQueued(id, text),
  'chat.sendQueued': ({ chatId }, { chats }) => chats.sendQueued(chatId),
  'chat.stop': ({ chatId }, { chats }) => chats.get(chatId).stop(),
  'chat.retry': ({ chatId }, { chats }) => chats.get(chatId).retry(),
  'chat.compact': ({ chatId }, { chats }) => chats.get(chatId).compact(),
  'chat.answer': ({ chatId, approvalId, answer }, { chats }) => chats.get(chatId).approvals.answer(approvalId, answer),
  'chat.reply': ({ chatId, formId, reply }, { chats }) => chats.get(chatId).state.forms.reply(formId, reply),
  'chat.approvePlan': (input, project) => approvePlan(project, input),
  'chat.rename': ({ chatId, title }, { chats }) => chats.rename(chatId, title),
  'chat.mark': ({ chatId, ...marks }, { chats }) => chats.mark(chatId, marks),
  'chat.delete': ({ chatId }, project) => project.deleteChat(chatId),

  async 'chat.send'({ chatId, prompt, ...choices }, project) {
    const text = /^\s*\//.test(prompt.text) ? await expandCommand(project.workspaceOf(chatId), prompt.text) : undefined;
    if (text === undefined) project.chats.send(chatId, prompt, choices);
    else project.chats.send(chatId, { ...prompt, text }, { ...choices, title: plainTitle(prompt) });
  },

  'chat.init'({ chatId }, project) {
    const file = project.config.current.initializeAs;
    const text = INIT_PROMPT.trim().replaceAll('{file}', () => file);
    project.chats.send(chatId, { text, images: [], attachments: [] }, { title: `Draft ${file}` });
  },

  async 'chats.checkModel'({ chatId, model }, { chats, models }) {
    const stored = chatId === undefined ? undefined : chats.get(chatId).model;
    await models.settingsOf(model ?? stored);
  },

  async 'chat.export'({ chatId }, project) {
    const { title } = project.chats.summary(chatId);
    const path = await capability(
      project,
      'pickSavePath',
    )(`${title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || 'Chat'}.md`);
    if (path) await replaceFile(path, Buffer.from(project.chats.get(chatId).toMarkdown(title)));
    return path;
  },

  'drafts.list': (_, { context, root }) => loadDrafts(context.database, root),
  'drafts.save': ({ key, ...parts }, { context, root }) => saveDraft(context.database, root, key, parts),
};
