// Works out what a revert leaves in a file, and what the journal is to say of it.
import type { ChangeScope } from '#shared/changes.ts';
import { reviseBytes } from '../files/review-text.ts';
import type { Entry, Version } from '../store/journal.ts';
import { carryOver } from './carry-over.ts';
import { type Chain, unbrokenSpans } from './chains.ts';
import type { Images } from './images.ts';
import type { RestoreRequest } from './restore-history.ts';
import { type Content, contentOf, readContent, sameVersion } from './versions.ts';

export interface RevertRequest {
  scope: ChangeScope;
  /** Takes back only as much as leaves this text on the diff's later side. */
  text?: string;
  /** Overwrites what others have done to the same lines. */
  force?: boolean;
}

interface Reversal {
  from?: Content;
  to?: Content;
}

const versionOf = (version?: Version) => version && { hash: version.hash, mode: version.mode };

/** The chat's own steps, the latest first. Uncertain ones count only when the file has no others. */
function reversalsOf(images: Images, { steps }: Chain): Promise<Reversal[]> {
  const certain = steps.filter(({ doubt }) => !doubt);
  const spans = unbrokenSpans(certain.length > 0 ? certain : steps).toReversed();
  return Promise.all(
    spans.map(async ({ before, after }) => ({ from: await images.load(after), to: await images.load(before) })),
  );
}

function applyAll(reversals: Reversal[], target?: Content): Content | undefined | false {
  return reversals.reduce<Content | undefined | false>(
    (content, { from, to }) => content !== false && carryOver(from, to, content),
    target,
  );
}

/**
 * `shown` is what the scope did to the file, and `whole` what the whole chat did. Nothing, when somebody else has
 * changed the same lines.
 */
export async function planRevert(
  images: Images,
  { shown, whole }: { shown: Chain; whole: Chain },
  { scope, text, force }: RevertRequest,
): Promise<RestoreRequest['files'][number] | undefined> {
  const { path } = shown;
  const [before, after] = [await images.load(shown.before), await images.load(shown.after)];
  const isPart = text !== undefined && after && (before || text !== '');
  const wanted = isPart
    ? contentOf(reviseBytes({ before: before?.bytes, after: after.bytes }, text), after.mode)
    : before;
  const reversals = isPart ? [{ from: after, to: wanted }] : await reversalsOf(images, shown);

  const current = await readContent(path);
  const merged = applyAll(reversals, current);
  if (merged === false && !force) return undefined;
  const result = merged === false ? wanted : merged;

  // The journal follows the chat's own work, so that other people's changes are still known to be theirs.
  const isAll = sameVersion(wanted, whole.before) && sameVersion(after, whole.after);
  const carried = isAll
    ? wanted
    : await images.load(whole.after).then(
        (last) => applyAll(reversals, last),
        () => false as const,
      );
  const followsChat = merged !== false && carried !== false;
  for (const content of [wanted, followsChat ? carried : undefined]) await images.save(content);
  const [from, to] = (followsChat ? [whole.after, carried] : [current, result]).map(versionOf);
  const entries: Entry[] = [{ turnId: whole.turnId, callId: '', source: 'restore', path, before: from, after: to }];
  if (scope.turnId || scope.callId) {
    const sides = { before: shown.after, after: versionOf(wanted) };
    entries.push({ turnId: shown.turnId, callId: scope.callId ?? '', source: 'view', path, ...sides });
  }
  return { path, from: current, to: result, entries };
}

/** The file that was moved to this one's name: the call that made this one deleted it, with the same content. */
export function sourceOf({ steps: [arrival] }: Chain, chains: Chain[]): Chain | undefined {
  if (!arrival || arrival.before) return undefined;
  return chains.find(({ steps }) =>
    steps.some(
      ({ callId, before, after }) => callId === arrival.callId && !after && before?.hash === arrival.after?.hash,
    ),
  );
}
