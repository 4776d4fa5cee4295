// Chats that are put straight into the store, for tests that need a history but not the making of it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { newItem } from '#electron/engine/agent/transcript.ts';
import type { CallItem, ChatItem } from '#shared/chat.ts';
import { electronPath } from '../../scripts/lib/electron.mjs';
import type { Scratch } from './scratch.ts';
import type { ChatToStore } from './store-chat-program.ts';

export const said = (text: string): ChatItem => ({ ...newItem(), kind: 'user', text, images: [], attachments: [] });

export const replied = (text: string, reasoning = ''): ChatItem => ({
  ...newItem(),
  kind: 'assistant',
  text,
  reasoning,
  state: 'done',
  model: { provider: 'scripted', model: 'm' },
});

const called = (name: string, title: string, input: object, content: string): CallItem => ({
  ...newItem(),
  kind: 'call',
  callId: 'call',
  name,
  title,
  arguments: JSON.stringify(input),
  state: 'done',
  result: { content, metadata: {} },
});

export const viewed = (path: string, content = '1|x') => called('view', path, { file_path: path }, content);

export const ran = (command: string, output: string, description = 'Run a command') =>
  called('bash', command, { command, description }, `${output}\n\nExit code 0.`);

/** With `rewindTo`, the chat is cut off before that item, and a branch keeps it whole. */
export function storeChat(place: Scratch, title: string, items: ChatItem[], rewindTo?: ChatItem): void {
  const chat: ChatToStore = { dataDir: place.dataDir, root: place.root, title, items, rewindTo };
  execFileSync(electronPath(), [join(import.meta.dirname, 'store-chat-program.ts')], {
    input: JSON.stringify(chat),
    env: { ...place.env, ELECTRON_RUN_AS_NODE: '1', NODE_NO_WARNINGS: '1' },
  });
}
