// A chat's history as one model is to get it, whichever models wrote it.
import { isObject, type JsonObject } from '#shared/json.ts';
import type { Image } from '#shared/model.ts';
import type { AssistantMessage, Message, ToolCall, ToolMessage, UserMessage } from '../agent/model.ts';
import { objectIn, parseJson } from './loose-json.ts';
import type { Target } from './protocol.ts';
import type { Repair } from './repairs.ts';

/** An earlier reply and the results of its calls, with ids, names and arguments that the target accepts. */
export interface PastReply {
  role: 'assistant';
  message: AssistantMessage;
  calls: ToolCall[];
  results: ToolMessage[];
  /** Only if this very model wrote the message, through this protocol. */
  replay?: JsonObject;
  /** Whether signed or encrypted reasoning in `replay` has been refused since. */
  refused: boolean;
}

export type HistoryEntry = UserMessage | PastReply;

/** What a service has refused of a history. Leaving out images changes what signatures cover, so reasoning goes too. */
type Omission = 'reasoning' | 'images';

export const omissionIn = (repairs: ReadonlySet<Repair>): Omission | undefined =>
  (['images', 'reasoning'] as const).find((omission) => repairs.has(`omit-${omission}`));

export const dataUrl = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`;

/** Nine letters and digits, which every service takes. The place in the history keeps it distinct and stable. */
const neutralId = (position: number, call: number) =>
  `c${position.toString(36).padStart(5, '0')}${call.toString(36).padStart(3, '0')}`;

/** A bad call has had its error as a result. Sent back as written, it would fail every later request. */
const acceptable = (call: ToolCall, id: string): ToolCall => ({
  id,
  name: call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
  arguments: isObject(parseJson(call.arguments)) ? call.arguments : '{}',
});

function withoutImages<Shown extends UserMessage | ToolMessage>(message: Shown): Shown {
  if (message.images.length === 0) return message;
  return { ...message, images: [], text: `${message.text}\n[An image is left out: you cannot be shown it.]`.trim() };
}

function ownReplay(message: Message, { choice, protocol }: Target): JsonObject | undefined {
  if (message.role !== 'assistant') return undefined;
  if (message.model.provider !== choice.provider || message.model.model !== choice.model) return undefined;
  // A plain Chat Completions reply stores nothing.
  const stored = objectIn(message.replay);
  return (stored.protocol ?? 'chat') === protocol ? stored : undefined;
}

/** A reply that came only after an omission is marked with it, and it holds for all before that reply. */
export function wireHistory(messages: readonly Message[], target: Target): HistoryEntry[] {
  const omit = omissionIn(target.repairs);
  const omittedUpTo = (omission: Omission) =>
    omit === omission ? messages.length : messages.findLastIndex((each) => ownReplay(each, target)?.omit === omission);
  const imagesFrom = omittedUpTo('images');
  const reasoningFrom = Math.max(imagesFrom, omittedUpTo('reasoning'));

  return messages.flatMap((message, position): HistoryEntry[] => {
    const showsImages = target.takesImages && position >= imagesFrom;
    if (message.role === 'tool') return [];
    if (message.role === 'user') return [showsImages ? message : withoutImages(message)];
    const replay = ownReplay(message, target);
    const keepsIds = replay && !target.repairs.has('short-call-ids');
    const ids = new Map(message.calls.map(({ id }, index) => [id, keepsIds ? id : neutralId(position, index)]));
    const calls = message.calls.map((call) => acceptable(call, ids.get(call.id) ?? call.id));
    const results = messages
      .slice(position + 1, position + 1 + calls.length)
      .filter((result) => result.role === 'tool')
      .map((result) => (showsImages ? result : withoutImages(result)))
      .map((result) => ({
        ...result,
        callId: ids.get(result.callId) ?? result.callId,
        text: result.text.trim() ? result.text : '(no output)',
      }));
    return [{ role: 'assistant', message, calls, results, replay, refused: position < reasoningFrom }];
  });
}
