// Stores the chat on standard input. It runs on Electron's Node, since the one that runs Playwright may lack SQLite.
import { json } from 'node:stream/consumers';
import { ChatStore } from '#electron/engine/store/chat-store.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import type { ChatItem } from '#shared/chat.ts';

export interface ChatToStore {
  dataDir: string;
  root: string;
  title: string;
  items: ChatItem[];
  rewindTo?: ChatItem;
}

const { dataDir, root, title, items, rewindTo } = (await json(process.stdin)) as ChatToStore;
const database = openDatabase(dataDir, console.warn);
const store = new ChatStore(database, root);
const id = store.create({ mode: 'ask' });
store.rename(id, title);
store.items(id).save(items);
if (rewindTo) store.rewind(id, rewindTo.id);
database.close();
