// What would have to be written to bring one side's work to the other. Planning changes no file.
import { join } from 'node:path';
import type { Conflict, Direction, Side } from '#shared/api/worktrees.ts';
import { displayPath } from '../../../base/paths.ts';
import { mapInGroups } from '../../checkpoints/in-groups.ts';
import { type Content, contentOf, isLink, readContent, sameVersion } from '../../checkpoints/versions.ts';
import { sameBytes } from '../../files/file-change.ts';
import { reviseBytes, sidesOf } from '../../files/review-text.ts';
import { causeOf } from '../../files/write.ts';
import { blobOf, type MergeConflict, mergeTrees, resolveFor, withMarkers } from '../../git/merge-trees.ts';
import { inScratchFolder, type TreeChange, type Trees } from '../../git/trees.ts';
import type { Bases } from '../../store/worktree-store.ts';
import type { Checkout } from './checkout.ts';

export const MARKER_LABELS = { chat: 'this chat', folder: "the user's folder" };

/** One file, from what the disk holds to what it should. */
export interface FileTransfer {
  path: string;
  from?: Content;
  to?: Content;
}

export interface TransferRequest {
  direction: Direction;
  bases: Bases;
  /** The root that is written to. Paths are named from it. */
  root: string;
  sides: Record<string, Side>;
  /** For an update: a conflict of lines gets markers, and any other goes to the user's side. */
  marksConflicts?: boolean;
}

export interface Transfer {
  files: FileTransfer[];
  /** While there is one, nothing may be written. */
  conflicts: Conflict[];
  /** The conflicts that `marksConflicts` settled, with markers and without. */
  marked: string[];
  replaced: string[];
  /** Repositories that the chat made, of which git knows nothing. */
  leftBehind: string[];
  /** What both sides have in common afterwards. The files that were left out can be brought another time. */
  nextBases(leftOut?: Set<string>): Promise<Bases>;
}

function reasonOf({ base, ours, theirs }: MergeConflict, direction: Direction): string {
  const [folder, chat] = direction === 'apply' ? [ours, theirs] : [theirs, ours];
  if (folder && chat) return base ? 'You and the chat changed the same part.' : 'You and the chat both created it.';
  if (!base) return `${chat ? 'The chat' : 'You'} put a file here, and the other side moved or replaced its folder.`;
  if (!folder && !chat) return 'You and the chat moved it to different places.';
  return chat
    ? 'The chat changed it, and you deleted or moved it.'
    : 'You changed it, and the chat deleted or moved it.';
}

/** The new file with the line ends of the one on disk, if those alone tell it from what git would check out. */
function fitToDisk(onDisk: Content | undefined, expected?: Content, wanted?: Content): Content | undefined | false {
  if (sameBytes(onDisk?.bytes, expected?.bytes)) return wanted;
  const both = onDisk && expected && sidesOf({ before: onDisk.bytes, after: expected.bytes });
  if (both?.kind !== 'text' || both.before !== both.after) return false;
  const text = wanted && !isLink(wanted) && sidesOf({ after: wanted.bytes });
  return text && text.kind === 'text'
    ? contentOf(reviseBytes({ after: onDisk!.bytes }, text.after), wanted.mode)
    : wanted;
}

const hasMarkers = (file?: Content) => file && Buffer.from(file.bytes).includes(`<<<<<<< ${MARKER_LABELS.chat}`);

class Planner {
  readonly plan: Omit<Transfer, 'nextBases'> = { files: [], conflicts: [], marked: [], replaced: [], leftBehind: [] };
  readonly #request: TransferRequest;
  /** The side whose files are written. To git it is "ours". */
  readonly #target: Side;

  constructor(request: TransferRequest) {
    this.#request = request;
    this.#target = request.direction === 'apply' ? 'folder' : 'chat';
  }

  /** Returns the function that makes this repository's next base. */
  async add(checkout: Checkout, base: string): Promise<(leftOut: Set<string>) => Promise<string>> {
    const [users, chats] = await Promise.all([checkout.users.snapshot(base), checkout.work(base)]);
    const isApply = this.#target === 'folder';
    const [git, ours, theirs] = isApply
      ? [checkout.users, users.tree, chats.tree]
      : [checkout.chats, chats.tree, users.tree];
    if (isApply) this.plan.leftBehind.push(...chats.otherRepositories.map((path) => this.#name(git, path)));

    const merged = await mergeTrees(git, base, { ours, theirs });
    const settled: TreeChange[] = [];
    for (const conflict of merged.conflicts) settled.push(...(await this.#settle(git, conflict)));
    await this.#addFiles(git, ours, await git.patch(merged.tree, settled));

    return async (leftOut) => {
      const back = leftOut.size > 0 ? await git.changes(theirs, base) : [];
      return checkout.keepAsBase(
        await git.patch(
          theirs,
          back.filter(({ path }) => leftOut.has(join(git.folder, path))),
        ),
      );
    };
  }

  #name(git: Trees, path: string): string {
    return displayPath(this.#request.root, join(git.folder, path));
  }

  #sideOf(name: string): Side | undefined {
    return Object.hasOwn(this.#request.sides, name) ? this.#request.sides[name] : undefined;
  }

  async #settle(git: Trees, conflict: MergeConflict): Promise<TreeChange[]> {
    const { direction, marksConflicts } = this.#request;
    const name = this.#name(git, conflict.path);
    const wonBy = (side: Side) => resolveFor(git, conflict, side === this.#target ? 'ours' : 'theirs');
    const setTo = (to: TreeChange['to']) => [{ path: conflict.mergedPath }, { path: conflict.path, to }];
    const side = this.#sideOf(name);
    if (side) return setTo(await wonBy(side));
    if (marksConflicts) {
      const marked = await withMarkers(git, conflict, { ours: MARKER_LABELS.chat, theirs: MARKER_LABELS.folder });
      (marked ? this.plan.marked : this.plan.replaced).push(name);
      return setTo(marked ?? (await wonBy('folder')));
    }
    const [before, after] = await Promise.all(
      (['folder', 'chat'] as const).map(async (each) => blobOf(git, await wonBy(each))),
    );
    this.plan.conflicts.push({ path: name, reason: reasonOf(conflict, direction), sides: sidesOf({ before, after }) });
    return setTo(conflict.ours);
  }

  async #addFiles(git: Trees, ours: string, merged: string): Promise<void> {
    const changes = await git.changes(ours, merged);
    await inScratchFolder(async (scratch) => {
      const having = (side: 'from' | 'to') => changes.flatMap((change) => (change[side] ? change.path : []));
      await Promise.all([
        git.checkOut(ours, having('from'), join(scratch, 'from')),
        git.checkOut(merged, having('to'), join(scratch, 'to')),
      ]);
      const files = await mapInGroups(changes, async (change) => {
        const name = this.#name(git, change.path);
        const [onDisk, expected, wanted] = await Promise.all(
          [git.folder, join(scratch, 'from'), join(scratch, 'to')].map((folder) =>
            readContent(join(folder, change.path)),
          ),
        ).catch((error: unknown) => {
          throw new Error(`${name} cannot be brought over: ${causeOf(error)}.`, { cause: error });
        });
        const to = this.#choose(name, onDisk, expected, wanted);
        // Where git overlooks the run bit, the one on disk stays.
        const fitted = to && onDisk && change.from?.mode === change.to?.mode ? { ...to, mode: onDisk.mode } : to;
        return sameVersion(onDisk, fitted) ? [] : [{ path: join(git.folder, change.path), from: onDisk, to: fitted }];
      });
      this.plan.files.push(...files.flat());
    });
  }

  /** What a file should hold. Git's merge does not know of an ignored file in the way, or of markers that were left. */
  #choose(name: string, onDisk?: Content, expected?: Content, wanted?: Content): Content | undefined {
    if (sameVersion(onDisk, wanted)) return onDisk;
    const fitted = fitToDisk(onDisk, expected, wanted);
    const isUnresolved = this.#target === 'folder' && hasMarkers(wanted) && !hasMarkers(onDisk);
    if (fitted !== false && !isUnresolved) return fitted;
    const side = this.#sideOf(name);
    if (side) return side === this.#target ? onDisk : wanted;
    const [folder, chat] = this.#target === 'folder' ? [onDisk, wanted] : [wanted, onDisk];
    this.plan.conflicts.push({
      path: name,
      reason: isUnresolved
        ? "The chat's file still has conflict markers."
        : 'It would replace content that git does not track.',
      sides: sidesOf({ before: folder?.bytes, after: chat?.bytes }),
    });
    return onDisk;
  }
}

export async function planTransfer(checkouts: Checkout[], request: TransferRequest): Promise<Transfer> {
  const planner = new Planner(request);
  const baseMakers = new Map<string, (leftOut: Set<string>) => Promise<string>>();
  for (const checkout of checkouts) {
    if (!checkout.users.exists) throw new Error(`${checkout.users.folder} is no longer a git checkout.`);
    if (request.direction === 'update' && !checkout.chats.exists) continue;
    baseMakers.set(checkout.path, await planner.add(checkout, request.bases[checkout.path]!));
  }
  return {
    ...planner.plan,
    async nextBases(leftOut = new Set()) {
      const bases = { ...request.bases };
      for (const [path, make] of baseMakers) bases[path] = await make(leftOut);
      return bases;
    },
  };
}
