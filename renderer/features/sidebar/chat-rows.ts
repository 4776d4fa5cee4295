import type { ChatSummary } from '#shared/chat.ts';

export type SidebarRow =
  | { kind: 'heading'; id: string }
  | { kind: 'chat'; id: string; chat: ChatSummary; isBranch: boolean; branches: number };

const DAY_MS = 86_400_000;
const startOfDay = (time: number) => new Date(time).setHours(0, 0, 0, 0);

export function dayLabel(time: number, now: number): string {
  // Rounded, as a day on which the clocks change is not 24 hours long.
  const daysAgo = Math.round((startOfDay(now) - startOfDay(time)) / DAY_MS);
  if (daysAgo <= 0) return 'Today';
  if (daysAgo === 1) return 'Yesterday';
  const format = daysAgo < 7 ? ({ weekday: 'long' } as const) : ({ month: 'long', year: 'numeric' } as const);
  return new Date(time).toLocaleDateString('en', format);
}

/** Chats under day headings. A chat's branches, left by rewinds, are listed only while it or one of them is open. */
export function chatRows(chats: ChatSummary[], currentId: string | undefined, now: number): SidebarRow[] {
  const byId = new Map(chats.map((chat) => [chat.id, chat]));
  const trunkOf = (chat: ChatSummary): ChatSummary => {
    const successor = byId.get(chat.branchOf ?? '');
    return successor ? trunkOf(successor) : chat;
  };
  const rows: SidebarRow[] = [];
  let day: number | undefined;
  const headings = new Set<string>();
  for (const [trunk, family] of Map.groupBy(chats, trunkOf)) {
    const updatedAt = family[0]?.updatedAt ?? trunk.updatedAt;
    if (startOfDay(updatedAt) !== day) {
      day = startOfDay(updatedAt);
      const id = dayLabel(updatedAt, now);
      if (!headings.has(id)) rows.push({ kind: 'heading', id });
      headings.add(id);
    }
    const branches = family.filter((chat) => chat !== trunk);
    rows.push({ kind: 'chat', id: trunk.id, chat: trunk, isBranch: false, branches: branches.length });
    const inUse = family.some((chat) => chat.id === currentId) || branches.some((chat) => chat.activity !== 'idle');
    for (const chat of inUse ? branches : [])
      rows.push({ kind: 'chat', id: chat.id, chat, isBranch: true, branches: 0 });
  }
  return rows;
}
