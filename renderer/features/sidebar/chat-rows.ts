import { type ChatSummary, isQuiet } from '#shared/chat.ts';

export type SidebarRow =
  | { kind: 'heading'; id: string }
  | { kind: 'archive'; id: string; count: number }
  | { kind: 'chat'; id: string; chat: ChatSummary; isBranch: boolean; branches: number };

const DAY_MS = 86_400_000;
const startOfDay = (time: number) => new Date(time).setHours(0, 0, 0, 0);

function dayLabel(time: number, now: number): string {
  // Rounded, as a day on which the clocks change is not 24 hours long.
  const daysAgo = Math.round((startOfDay(now) - startOfDay(time)) / DAY_MS);
  if (daysAgo <= 0) return 'Today';
  if (daysAgo === 1) return 'Yesterday';
  const format = daysAgo < 7 ? ({ weekday: 'long' } as const) : ({ month: 'long', year: 'numeric' } as const);
  return new Date(time).toLocaleDateString('en', format);
}

/** A chat with the branches that its rewinds left, the latest first. */
type Family = [trunk: ChatSummary, members: ChatSummary[]];

/** The branches are listed only while the chat or one of them is open, or one needs a look. */
function familyRows([trunk, members]: Family, currentId?: string): SidebarRow[] {
  const branches = members.filter((chat) => chat !== trunk);
  const inUse =
    members.some((chat) => chat.id === currentId) || branches.some((chat) => chat.activity !== 'idle' || chat.unread);
  return [trunk, ...(inUse ? branches : [])].map((chat) => {
    const isBranch = chat !== trunk;
    return { kind: 'chat', id: chat.id, chat, isBranch, branches: isBranch ? 0 : branches.length };
  });
}

/** The pinned chats, the others under day headings, and last the archive. */
export function chatRows(
  chats: ChatSummary[],
  currentId: string | undefined,
  now: number,
  showsArchived = false,
): SidebarRow[] {
  const byId = new Map(chats.map((chat) => [chat.id, chat]));
  const trunkOf = (chat: ChatSummary): ChatSummary => {
    const successor = byId.get(chat.branchOf ?? '');
    return successor ? trunkOf(successor) : chat;
  };
  const placeOf = ([trunk, members]: Family) => {
    const isAway = trunk.archived && members.every((chat) => isQuiet(chat) && (showsArchived || chat.id !== currentId));
    return isAway ? 'archived' : trunk.pinned ? 'pinned' : 'recent';
  };
  const { pinned = [], recent = [], archived = [] } = Object.groupBy(Map.groupBy(chats, trunkOf), placeOf);
  const rows: SidebarRow[] = pinned.length > 0 ? [{ kind: 'heading', id: 'Pinned' }] : [];
  rows.push(...pinned.flatMap((family) => familyRows(family, currentId)));
  let day: number | undefined;
  const headings = new Set<string>();
  for (const family of recent) {
    const [trunk, [latest = trunk]] = family;
    if (startOfDay(latest.updatedAt) !== day) {
      day = startOfDay(latest.updatedAt);
      const id = dayLabel(latest.updatedAt, now);
      if (!headings.has(id)) rows.push({ kind: 'heading', id });
      headings.add(id);
    }
    rows.push(...familyRows(family, currentId));
  }
  if (archived.length > 0) rows.push({ kind: 'archive', id: 'archive', count: archived.length });
  return showsArchived ? rows.concat(archived.flatMap((family) => familyRows(family, currentId))) : rows;
}
