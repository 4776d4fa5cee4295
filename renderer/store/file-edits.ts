// The open file as it is on disk, and what the user has typed into files and not yet saved.
import { create } from 'zustand';
import type { FileContent, FileEdit } from '#shared/api/files.ts';
import { messageOf } from '#shared/text.ts';
import { useChats } from './chats.ts';
import { invoke } from './ipc.ts';
import { setTabBadge, toast, toastError, useLayout } from './layout.ts';
import { currentWorktreeRoot } from './worktrees.ts';

const KEEP_DELAY_MS = 250;

export type WorkspaceFile = Pick<FileEdit, 'workspace' | 'path'>;

export const keyOf = ({ workspace = '', path }: WorkspaceFile): string => `${workspace}\0${path}`;

interface OpenFile {
  key?: string;
  content?: FileContent;
  error?: string;
  /** Why the latest save failed. */
  saveError?: string;
  /** The version on disk with which the latest save could not be merged. */
  conflict?: string;
}

export const useOpenFile = create<OpenFile>(() => ({}));

/** By `keyOf`. */
export const useEdits = create<Record<string, FileEdit>>(() => ({}));

const editOf = (file: WorkspaceFile): FileEdit | undefined => useEdits.getState()[keyOf(file)];

const openPart = (file: WorkspaceFile): OpenFile =>
  useOpenFile.getState().key === keyOf(file) ? useOpenFile.getState() : {};

export const textIn = (content?: FileContent): string | undefined =>
  content?.kind === 'text' ? content.text : undefined;

/** What the editor is to hold. */
export const currentText = (file: WorkspaceFile): string | undefined =>
  editOf(file)?.text ?? textIn(openPart(file).content);

function setEdit(file: WorkspaceFile, edit?: Pick<FileEdit, 'base' | 'text'>): void {
  const { [keyOf(file)]: _, ...others } = useEdits.getState();
  const { workspace, path } = file;
  useEdits.setState(edit ? { ...others, [keyOf(file)]: { ...edit, workspace, path } } : others, true);
}

/** Reads and saves take turns, so that no answer is overtaken by an older one. */
let queue: Promise<unknown> = Promise.resolve();
const inTurn = (work: () => Promise<void>) => (queue = queue.then(work).catch(toastError));
let dueRead: string | undefined;

export function readFile(file: WorkspaceFile): void {
  const key = keyOf(file);
  if (useOpenFile.getState().key !== key) useOpenFile.setState({ key }, true);
  if (dueRead === key) return;
  dueRead = key;
  void inTurn(async () => {
    if (dueRead === key) dueRead = undefined;
    const { content: known } = openPart(file);
    const news = await invoke('files.read', { ...file, known: known?.version }).then(
      (content) => ({ content: content ?? known, error: undefined }),
      (error: unknown) => ({ content: undefined, error: messageOf(error) }),
    );
    if (!openPart(file).key) return;
    useOpenFile.setState(news);
    const edit = editOf(file);
    if (edit && edit.text === textIn(news.content)) setEdit(file);
  });
}

const saving = new Set<string>();

export function typeInto(file: WorkspaceFile, text: string): void {
  const onDisk = textIn(openPart(file).content);
  const { base } = editOf(file) ?? { base: onDisk };
  // While a save is under way, the text that was on disk is about to be gone.
  setEdit(file, text === onDisk && !saving.has(keyOf(file)) ? undefined : { base, text });
}

/** Offers a text for a file that does not exist. Nothing is written until the user saves. */
export const startFile = (file: WorkspaceFile, text: string): void => setEdit(file, editOf(file) ?? { text });

export const saveFile = (file: WorkspaceFile): Promise<unknown> =>
  inTurn(async () => {
    const edit = editOf(file);
    if (!edit) return;
    const tell = (news: OpenFile) =>
      openPart(file).key && useOpenFile.setState({ saveError: undefined, conflict: undefined, ...news });
    saving.add(keyOf(file));
    try {
      const { state, content } = await invoke('files.save', edit);
      if (state === 'conflict') {
        if (!openPart(file).key) toast(`\`${file.path}\` was not saved: it has changed on disk.`, { tone: 'warning' });
        return void tell({ content, conflict: content.version });
      }
      tell({ content });
      const text = editOf(file)?.text ?? edit.text;
      setEdit(file, text === edit.text ? undefined : { base: edit.text, text });
      if (state === 'merged') toast(`Saved \`${file.path}\`, with what had changed on disk.`);
    } catch (error) {
      if (openPart(file).key) tell({ saveError: messageOf(error) });
      else toastError(error);
    } finally {
      saving.delete(keyOf(file));
    }
  });

/** Puts an edit in the place of the present one, which can be brought back. */
function replaceEdit(file: WorkspaceFile, edit?: Pick<FileEdit, 'base' | 'text'>): void {
  const present = editOf(file);
  setEdit(file, edit);
  if (openPart(file).key) useOpenFile.setState({ saveError: undefined, conflict: undefined });
  const action = { label: 'Bring back', run: () => replaceEdit(file, present) };
  if (present) toast(`Discarded your edit of \`${file.path}\`.`, { action });
}

export const discardEdit = (file: WorkspaceFile): void => replaceEdit(file);

/** Saves over the version that the user has been shown, and over no later one. */
export async function saveOverDisk(file: WorkspaceFile): Promise<void> {
  const [mine, theirs] = [editOf(file)?.text, textIn(openPart(file).content)];
  if (mine === undefined) return;
  setEdit(file, { base: theirs, text: mine });
  await saveFile(file);
  if (theirs === undefined || editOf(file)?.base === theirs) return;
  const run = () => {
    replaceEdit(file, { base: mine, text: theirs });
    void saveFile(file);
  };
  toast(`Saved your \`${file.path}\` over the one on disk.`, { action: { label: 'Undo', run } });
}

/** Restores the unsaved edits, and from now on keeps them in the store, where they outlast a crash and quitting. */
export async function keepEdits(): Promise<void> {
  function count(): void {
    const workspace = currentWorktreeRoot();
    const { length } = Object.values(useEdits.getState()).filter((edit) => edit.workspace === workspace);
    if (length !== (useLayout.getState().badges.files?.count ?? 0)) setTabBadge('files', length, 'warning');
  }
  for (const store of [useEdits, useChats]) store.subscribe(count);
  for (const edit of (await invoke('files.unsaved', {})) ?? []) setEdit(edit, edit);
  let timer: number | undefined;
  function keep(): void {
    if (timer === undefined) return;
    timer = undefined;
    invoke('files.unsaved', { edits: Object.values(useEdits.getState()) }).catch(toastError);
  }
  useEdits.subscribe(() => (timer ??= setTimeout(keep, KEEP_DELAY_MS)));
  addEventListener('beforeunload', keep);
}
