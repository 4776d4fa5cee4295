// What a rewind would do to each file, and whether it is safe to do unasked.
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangeGap, RewindCaution } from '#shared/changes.ts';
import { displayPath, isInside, rebasePath } from '../../base/paths.ts';
import { causeOf } from '../files/write.ts';
import type { CommandRecord, Entry, Move, Version } from '../store/journal.ts';
import type { FileStep } from '../store/restore-store.ts';
import { withFolders } from './attribution.ts';
import { breaksIn, type Chain, type Span, unbrokenSpans } from './chains.ts';
import { mapInGroups } from './in-groups.ts';
import { exists } from './restore-files.ts';
import type { SnapshotStore } from './snapshot-store.ts';
import { readContent, sameVersion } from './versions.ts';

export interface PlannedFile {
  step: FileStep;
  isDefault: boolean;
  caution?: RewindCaution;
}

interface Planned extends PlannedFile {
  chain: Chain;
  /** What others did to the file, between the chat's steps or since. */
  breaks: Span[];
}

/**
 * A deleted file comes back without the chat's last edits, but with all that may be somebody else's work:
 * nothing else holds that any more.
 */
function versionToBringBack({ steps, before }: Chain): Version | undefined {
  const certain = steps.slice(steps.findLastIndex(({ doubt, after }) => doubt && after) + 1);
  const start = unbrokenSpans(certain).at(-1)?.before;
  return start ?? before;
}

async function planFile(store: SnapshotStore, chain: Chain, textOf: (entry: Entry) => string): Promise<Planned[]> {
  const { path, turnId, steps, before, after } = chain;
  const to = after ? before : versionToBringBack(chain);
  if (sameVersion(to, after)) return [];
  const current = await readContent(path);
  if (sameVersion(current, to)) return [];
  if (to && !store.images.has(to)) throw new Error('its saved copy is no longer kept');

  const from = current && { hash: current.hash, mode: current.mode };
  const onlyBringsBack = !after && !current;
  const breaks = onlyBringsBack ? [] : breaksIn([...steps, { before: from }]);
  const unsureStep = steps.find(({ doubt }) => doubt === 'only-copy') ?? steps.findLast(({ doubt }) => doubt);
  let caution: RewindCaution | undefined;
  // It came and went within these turns, and is more likely a command's output than the user's work.
  const cameAndWent = onlyBringsBack && !before && unsureStep !== undefined;
  if (breaks.length > 0) caution = { kind: 'changed' };
  else if (cameAndWent) caution = { kind: 'only-copy' };
  else if (unsureStep?.doubt === 'uncertain') caution = { kind: 'uncertain', command: textOf(unsureStep) };
  else if (unsureStep && !onlyBringsBack) caution = { kind: 'only-copy' };
  return [
    { step: { path, turnId, from, to }, isDefault: onlyBringsBack ? !cameAndWent : !caution, caution, chain, breaks },
  ];
}

/** The steps that a rewind does not take back by default. */
function stepsThatStay({ steps }: Chain, plan?: PlannedFile): Entry[] {
  if (!plan) return breaksIn(steps).length > 0 ? steps : [];
  const start = steps.findIndex(({ before }) => sameVersion(before, plan.step.to));
  return plan.isDefault ? steps.slice(0, start) : steps;
}

/** Names the chat whose recorded changes lead from one side of each break to the other. */
function nameOtherChats({ journal }: SnapshotStore, turnIds: string[], files: Planned[]): void {
  const broken = files.filter(({ breaks }) => breaks.length > 0);
  if (broken.length === 0) return;
  const paths = broken.map(({ step }) => step.path);
  const others = Map.groupBy(journal.entriesOfOthers(turnIds, paths), ({ path }) => path);
  for (const file of broken) {
    const authors = file.breaks.map(({ before, after }) => {
      let version = before;
      for (const entry of others.get(file.step.path) ?? []) {
        if (!sameVersion(entry.before, version)) continue;
        version = entry.after;
        if (sameVersion(version, after)) return entry.chatTitle;
      }
      return undefined;
    });
    if (authors.every((title) => title !== undefined)) file.caution = { kind: 'changed', chat: authors.at(-1) };
  }
}

export async function planFiles(
  store: SnapshotStore,
  turnIds: string[],
  chains: Chain[],
  commands: CommandRecord[],
): Promise<{ files: PlannedFile[]; gaps: ChangeGap[] }> {
  const texts = new Map(commands.map(({ callId, text }) => [callId, text]));
  const gaps: ChangeGap[] = [];
  const failed = new Set<Chain>();
  const planned = await mapInGroups(chains, (chain) =>
    planFile(store, chain, ({ callId }) => texts.get(callId) ?? 'a command').catch((error: unknown) => {
      gaps.push({ path: displayPath(store.root, chain.path), reason: causeOf(error) });
      failed.add(chain);
      return [];
    }),
  );
  const files = planned.flat();
  nameOtherChats(store, turnIds, files);

  // A file that was moved stays under its new name unless its content gets the old one back.
  const staying = chains.flatMap((chain, at) =>
    failed.has(chain) ? chain.steps : stepsThatStay(chain, planned[at]![0]),
  );
  const homeless = new Set(staying.map(({ before }) => before?.hash));
  homeless.delete(undefined);
  for (const file of files) {
    const holdsHomeless = file.chain.steps.some(
      ({ source, after }) => source !== 'restore' && homeless.has(after?.hash),
    );
    if (file.isDefault && file.step.from && holdsHomeless)
      Object.assign(file, { isDefault: false, caution: { kind: 'only-copy' } });
  }
  return { files, gaps };
}

/** Where a path was before these moves. */
export const originOf = (path: string, moves: Move[]): string =>
  moves.reduceRight((where, { from, to }) => rebasePath(where, to, from), path);

/** What went along with a move and is in no snapshot: ignored or large files, and empty folders. Each goes back. */
export function planMoves(chains: Chain[], made: CommandRecord['moves']): Move[] {
  if (made.length === 0) return [];
  const recorded = new Set(chains.flatMap(({ path }) => withFolders(path)));
  const unrecordedIn = (path: string): string[] => {
    if (!recorded.has(path)) return [path];
    return lstatSync(path).isDirectory() ? readdirSync(path).flatMap((name) => unrecordedIn(join(path, name))) : [];
  };
  const moves: Move[] = [];
  for (const [at, { from, to, inode }] of [...made.entries()].toReversed()) {
    // A folder that somebody has made since under the new name is not the one that was moved.
    if (!exists(to) || (exists(from) && lstatSync(to).ino !== inode)) continue;
    const later = [...moves];
    for (const path of unrecordedIn(to).filter((each) => !later.some((move) => isInside(move.from, each)))) {
      const origin = originOf(path, made.slice(0, at + 1));
      if (!exists(origin)) moves.push({ from: path, to: origin });
    }
  }
  return moves;
}
