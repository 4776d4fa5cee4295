import type { Page } from '@playwright/test';
import type { Lathe } from '../../support/window.ts';
import { inTurns, median, type Row } from '../row.ts';
import { LONG_CHAT, SHORT_CHAT } from './chats.ts';
import { timeClick } from './click.ts';

const sidebarButton = (page: Page, text: string) =>
  page.locator('[aria-label=Sidebar] button', { hasText: text }).first();

export const openNewChat = (page: Page): Promise<number> =>
  timeClick(sidebarButton(page, 'New chat'), 'h2', 'What shall we work on');

export const openChat = (page: Page, title: string, lastWords = 'the last turn'): Promise<number> =>
  timeClick(sidebarButton(page, title), '[role=log] p', lastWords);

export async function measureOpening({ page }: Lathe): Promise<Row[]> {
  const open = (title: string) => async () => {
    const ms = await openChat(page, title);
    await openNewChat(page);
    return ms;
  };
  await open(SHORT_CHAT)();
  const [figure, baseline] = (await inTurns(9, [open(LONG_CHAT), open(SHORT_CHAT)])).map(median);
  return [{ name: 'Opening a chat of 10,000 items', unit: 'ms', figure, against: '100 items', baseline, limit: 2 }];
}
