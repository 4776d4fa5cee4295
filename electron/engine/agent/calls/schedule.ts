// Which calls of a reply go through the pipeline together. Their effects decide that, and nothing else does.
import { dirname } from 'node:path';
import type { CallItem } from '#shared/chat.ts';
import type { JsonObject } from '#shared/json.ts';
import { isInside } from '../../../base/paths.ts';
import { withTimeout } from '../../../base/timeout.ts';
import { type Effect, isFileEffect } from '../../permissions/effects.ts';
import { hooksFor } from '../hooks/run-hooks.ts';
import type { CallContext, PreparedCall } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { withChatsTemp } from './chats-sandbox.ts';
import { judge } from './consent.ts';
import { Drafts } from './drafts.ts';
import { screenCall, type Screening } from './hooks-before.ts';
import { parseInput } from './input.ts';
import { checkMasks, unmasked } from './masked-input.ts';
import { carryOut, type ReadyCall } from './pipeline.ts';
import { failCall } from './results.ts';

const MAX_PARALLEL_READS = 8;

/** Neighbouring reads run at once, and neighbouring changes make one review. Anything else runs alone. */
type Grouping = 'reads' | 'changes' | 'alone';

interface Batch {
  grouping?: Grouping;
  calls: ReadyCall[];
  drafts: Drafts;
}

function groupingOf(effects: Effect[]): Grouping {
  const has = (...kinds: Effect['kind'][]) => effects.some(({ kind }) => kinds.includes(kind));
  const stopsJob = effects.some((effect) => effect.kind === 'job' && effect.action === 'stop');
  if (has('command', 'mcp') || stopsJob) return 'alone';
  if (!effects.some(isFileEffect)) return 'reads';
  return has('fetch', 'job') ? 'alone' : 'changes';
}

const foldersOf = (effects: Effect[]) =>
  effects.flatMap((effect) => (effect.kind === 'command' ? effect.cwd : 'path' in effect ? dirname(effect.path) : []));

const isFull = ({ grouping, calls }: Batch) =>
  grouping === 'alone' || (grouping === 'reads' && calls.length === MAX_PARALLEL_READS);

/** A call can be prepared twice, and its hooks run once. */
const screenings = new WeakMap<CallItem, Screening>();

async function prepare(turn: Turn, item: CallItem, context: CallContext) {
  const tool = turn.tools().find(({ name }) => name === item.name);
  if (!tool) {
    const names = turn.transcript.epoch?.tools.map(({ name }) => name) ?? [];
    throw new Error(`There is no tool named ${item.name}. The tools are: ${names.join(', ')}.`);
  }
  const { masks } = turn.services;
  const screening = screenings.get(item);
  const given = screening?.isChanged ? JSON.stringify(screening.input) : item.arguments;
  const json = tool.kind === 'edit' ? unmasked(given, masks) : given;
  const prepared = await tool.prepare(await withChatsTemp(turn, tool, parseInput(tool, json)), context);
  checkMasks(given, prepared, masks);
  return { prepared, input: () => parseInput(tool, given) as JsonObject };
}

/** False if the call has to wait for the batch, and be prepared afresh. One that fails or is refused gets its result. */
async function addToBatch(turn: Turn, batch: Batch, item: CallItem, context: CallContext): Promise<boolean> {
  const isAlone = turn.tools().some((tool) => tool.name === item.name && tool.needsSavedFiles);
  if (batch.grouping && isAlone) return false;
  let prepared: PreparedCall | undefined;
  try {
    const ready = await prepare(turn, item, context);
    prepared = ready.prepared;
    const { title, effects, obstacle } = prepared;
    const grouping = groupingOf(effects);
    const changes = effects.filter(isFileEffect);
    if (batch.grouping && (grouping !== batch.grouping || !batch.drafts.canAdd(changes))) return false;
    const action = { tool: item.name, effects };
    let screening = screenings.get(item);
    if (!screening) {
      screenings.set(item, (screening = await screenCall(turn, action, ready.input())));
      if (screening.isChanged) return await addToBatch(turn, batch, item, context);
    }
    const judged = await judge(turn, { id: item.id, title, action, opinion: screening.opinion });
    if (obstacle) throw obstacle;
    for (const folder of foldersOf(effects)) turn.visitedFolders.add(folder);
    batch.grouping = isAlone ? 'alone' : grouping;
    batch.calls.push({ ...judged, prepared, screening, changes });
    batch.drafts.add(changes);
  } catch (error) {
    // An edit can be prepared only once the view before it has run.
    if (!prepared && batch.grouping === 'reads') return false;
    failCall(turn, item.id, error);
  }
  return true;
}

/** Prepares and judges calls from the front of `waiting`, and takes them off it. */
async function takeBatch(turn: Turn, waiting: CallItem[], takesImages: boolean): Promise<Batch> {
  const { services, transcript, signal } = turn;
  const batch: Batch = { calls: [], drafts: new Drafts() };
  const { chatId } = turn.actor();
  // An error comes before the hooks, one of which might refuse a view of the file.
  const isViewHooked = hooksFor(turn, 'PreToolUse', { tool: 'view', effects: [] }).length > 0;
  const context = {
    root: services.root,
    chatId,
    signal,
    takesImages,
    // Copied, so that lines which one call's error shows do not count for the next call, which was written without them.
    seen: new Map(transcript.files.seen),
    unseen: new Map(transcript.files.unseen),
    mayQuote: (path: string) =>
      !isViewHooked && isInside(services.root, path) && services.gate.mayReveal('view', path, 'content', turn.actor()),
    drafts: batch.drafts.byPath,
  };
  while (waiting[0] && !isFull(batch) && !signal.aborted && (await addToBatch(turn, batch, waiting[0], context))) {
    waiting.shift();
    turn.halt.signal.throwIfAborted();
  }
  return batch;
}

/** Gives each call its result, unless the turn is stopped. No call overtakes a change or a command. */
export async function runCalls(
  turn: Turn,
  items: CallItem[],
  { takesImages }: { takesImages: boolean },
): Promise<void> {
  const { signal } = turn;
  const { worktree } = turn.services;
  const waiting = [...items];
  while (waiting.length > 0) {
    const { grouping, calls, drafts } = await withTimeout(() => takeBatch(turn, waiting, takesImages), { signal });
    if (grouping !== 'reads' && worktree) await withTimeout(worktree.ready, { signal });
    const groups = grouping === 'reads' ? calls.map((call) => [call]) : [calls];
    await Promise.all(groups.map((group) => carryOut(turn, group, [...drafts.byPath.values()])));
    turn.halt.signal.throwIfAborted();
  }
  signal.throwIfAborted();
}
