// A chat's items as the rows of the transcript.
import type { CallItem, ChatItem } from '#shared/chat.ts';
import { countOf } from '#shared/text.ts';

/** Reads and searches that follow each other, with the reasoning between them. */
export interface ReadRun {
  kind: 'reads';
  id: string;
  items: ChatItem[];
}

export interface ItemRow {
  kind: 'item';
  id: string;
  item: ChatItem;
  isInRun: boolean;
}

export type TranscriptRow = ItemRow | (ReadRun & { isOpen: boolean });

function isShown(item: ChatItem): boolean {
  if (item.kind === 'assistant') return Boolean(item.text || item.reasoning) || item.state === 'stopped';
  return item.kind === 'epoch' ? Boolean(item.compaction) : item.kind !== 'news';
}

/** A read that asks, or was not allowed, is never folded away. */
const isQuietRead = (item: ChatItem): item is CallItem =>
  item.kind === 'call' &&
  (item.look?.kind === 'read' || item.look?.kind === 'search') &&
  item.state !== 'asking' &&
  item.state !== 'denied';

const isOnlyReasoning = (item?: ChatItem) => item?.kind === 'assistant' && item.state === 'done' && !item.text;

/** The items that the user sees, with each run of two or more reads gathered. */
export function gatherReads(items: ChatItem[]): (ChatItem | ReadRun)[] {
  const gathered: (ChatItem | ReadRun)[] = [];
  for (const item of items.filter(isShown)) {
    const last = gathered.at(-1);
    const between = last?.kind !== 'reads' && last && isOnlyReasoning(last) ? [last] : [];
    const before = gathered.at(-1 - between.length);
    if (!isQuietRead(item) || !before || (before.kind !== 'reads' && !isQuietRead(before))) {
      gathered.push(item);
      continue;
    }
    const run: ReadRun =
      before.kind === 'reads' ? before : { kind: 'reads', id: `reads ${before.id}`, items: [before] };
    run.items.push(...between, item);
    gathered.splice(-1 - between.length, Infinity, run);
  }
  return gathered;
}

/** The items of an open run are rows of their own, so that only those in sight are drawn. */
export const rowsOf = (gathered: (ChatItem | ReadRun)[], isRunOpen: (run: ReadRun) => boolean): TranscriptRow[] =>
  gathered.flatMap((each): TranscriptRow[] => {
    if (each.kind !== 'reads') return [{ kind: 'item', id: each.id, item: each, isInRun: false }];
    const isOpen = isRunOpen(each);
    const items = isOpen ? each.items : [];
    return [{ ...each, isOpen }, ...items.map((item) => ({ kind: 'item' as const, id: item.id, item, isInRun: true }))];
  });

const timesOf = (count: number) => (count === 1 ? 'once' : count === 2 ? 'twice' : countOf(count, 'time'));

/** Such as "Read 6 files, searched twice". A file or a folder counts once, however often it was looked at. */
export function describeReads(calls: CallItem[]): string {
  const distinct = (some: CallItem[] = []) => new Set(some.map(({ title }) => title)).size;
  const { read, ls, search } = Object.groupBy(calls, ({ name, look }) =>
    name === 'ls' ? 'ls' : look?.kind === 'read' ? 'read' : 'search',
  );
  const parts = [
    read && `read ${countOf(distinct(read), 'file')}`,
    ls && `listed ${countOf(distinct(ls), 'folder')}`,
    search && `searched ${timesOf(search.length)}`,
  ];
  return parts
    .filter(Boolean)
    .join(', ')
    .replace(/^./, (first) => first.toUpperCase());
}
