import { ChevronDown, ChevronRight, File, FolderOpen, FolderX } from 'lucide-react';
import { type KeyboardEvent, useCallback, useEffect, useId, useMemo, useRef } from 'react';
import { VList, type VListHandle } from 'virtua';
import { useFilesRevision } from '#renderer/store/disk.ts';
import { changeFilesView, foldersAbove, showFile, useFilesView } from '#renderer/store/files.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useLastReply } from '#renderer/store/use-reply.ts';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { GitState } from '#shared/api/files.ts';
import { visible } from '#shared/visible.ts';
import { type TreeRow, treeRows } from './tree-rows.ts';

const ROW_HEIGHT = 24;
const TYPING_PAUSE_MS = 700;

const MARKS: Record<GitState, { letter: string; tone?: string }> = {
  modified: { letter: 'M', tone: 'warning' },
  added: { letter: 'A', tone: 'success' },
  untracked: { letter: 'U', tone: 'success' },
  deleted: { letter: 'D', tone: 'danger' },
  conflicted: { letter: '!', tone: 'danger' },
  ignored: { letter: '' },
};

/** Only the open folders are read, so the size of the project does not matter. */
function useRows(workspace: string | undefined, unfolded: ReadonlySet<string>) {
  const revision = useFilesRevision();
  const listed = useLastReply(
    useCallback(async () => {
      const folders = [...unfolded].filter((path) => foldersAbove(path).every((above) => unfolded.has(above)));
      return { revision, listings: new Map(await invoke('files.list', { workspace, folders: ['', ...folders] })) };
    }, [workspace, unfolded, revision]),
  );
  const git = useLastReply(
    useCallback(
      async () => ({ revision, states: new Map(await invoke('files.gitStates', { workspace })) }),
      [workspace, revision],
    ),
  );
  const [listings, states] = [listed.value?.listings, git.value?.states];
  const rows = useMemo(
    () => listings && treeRows(listings, unfolded, states ?? new Map()),
    [listings, unfolded, states],
  );
  const error = listed.error ?? (listings?.has('') === false ? 'The folder is gone, or cannot be read.' : undefined);
  return { rows, error, gitError: git.error };
}

function Row({ row, id, isCurrent, onClick }: { row: TreeRow; id: string; isCurrent: boolean; onClick: () => void }) {
  const { name, isFolder, isOpen, depth, state } = row;
  const Icon = isFolder ? (isOpen ? ChevronDown : ChevronRight) : File;
  const mark = state && MARKS[state];
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- The tree has the focus and the keys.
    <div
      id={id}
      role="treeitem"
      className="tree-row"
      aria-label={state ? `${name}, ${state}` : name}
      aria-level={depth + 1}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={isFolder ? isOpen : undefined}
      aria-selected={isCurrent}
      data-state={state}
      data-tone={mark?.tone}
      title={visible(row.path) + (state ? ` (${state})` : '')}
      style={{ paddingLeft: 10 + depth * 14 }}
      onClick={onClick}
    >
      <Icon className="faint" />
      <span className="truncate spacer">{visible(name)}</span>
      {mark?.letter && <span className="tree-mark" data-letter={isFolder ? '•' : mark.letter} />}
    </div>
  );
}

export function FileTree({ workspace }: { workspace?: string }) {
  const { unfolded, cursor, isBrowsing } = useFilesView();
  const { rows, error, gitError } = useRows(workspace, unfolded);
  const id = useId();
  const list = useRef<VListHandle>(null);
  const typed = useRef({ start: '', at: 0 });
  const found = useMemo(() => rows?.findIndex(({ path }) => path === cursor) ?? -1, [rows, cursor]);
  const current = Math.max(0, found);
  const revealed = useRef<string>(undefined);
  // Only when the cursor moves or the tree returns: a row that shifts must not pull the list along.
  useEffect(() => {
    if (found < 0 || revealed.current === `${isBrowsing} ${cursor}`) return;
    revealed.current = `${isBrowsing} ${cursor}`;
    requestAnimationFrame(() => list.current?.scrollToIndex(found, { align: 'nearest' }));
  }, [found, cursor, isBrowsing]);

  if (error) return <EmptyState icon={FolderX} title="The files cannot be listed" description={error} />;
  if (!rows) return <Loading />;
  if (rows.length === 0) return <EmptyState icon={FolderOpen} title="This folder is empty" />;

  const moveTo = (at: number) => changeFilesView({ cursor: rows[Math.max(0, Math.min(at, rows.length - 1))]?.path });
  const choose = ({ path, isFolder }: TreeRow) =>
    isFolder
      ? changeFilesView({ cursor: path, unfolded: unfolded.symmetricDifference(new Set([path])) })
      : showFile({ path });

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows?.[current];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.floor((list.current?.viewportSize ?? 0) / ROW_HEIGHT);
    const typeAhead = () => {
      const isGoingOn = event.timeStamp - typed.current.at < TYPING_PAUSE_MS;
      const start = (isGoingOn ? typed.current.start : '') + event.key.toLowerCase();
      typed.current = { start, at: event.timeStamp };
      const fits = ({ name }: TreeRow) => name.toLowerCase().startsWith(start);
      const next = rows.findIndex((each, at) => at >= current + (isGoingOn ? 0 : 1) && fits(each));
      changeFilesView({ cursor: (rows[next] ?? rows.find(fits) ?? row).path });
    };
    const actions: Record<string, () => void> = {
      ArrowDown: () => moveTo(current + 1),
      ArrowUp: () => moveTo(current - 1),
      PageDown: () => moveTo(current + page),
      PageUp: () => moveTo(current - page),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => (row.isOpen ? moveTo(current + 1) : row.isFolder && choose(row)),
      ArrowLeft: () =>
        row.isOpen ? choose(row) : changeFilesView({ cursor: foldersAbove(row.path).at(-1) ?? row.path }),
      Enter: () => choose(row),
      ' ': () => choose(row),
    };
    const action = actions[event.key] ?? (event.key.length === 1 ? typeAhead : undefined);
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <>
      {gitError && <Notice tone="warning">{`Git’s status is not known. ${gitError}`}</Notice>}
      <VList
        ref={list}
        className="file-tree"
        role="tree"
        aria-label="Files"
        aria-activedescendant={`${id}-${current}`}
        tabIndex={0}
        data={rows}
        itemSize={ROW_HEIGHT}
        keepMounted={[current]}
        onKeyDown={onKeyDown}
      >
        {(row, at) => (
          <Row key={row.path} row={row} id={`${id}-${at}`} isCurrent={at === current} onClick={() => choose(row)} />
        )}
      </VList>
    </>
  );
}
