import type { Image } from '#shared/model.ts';
import type { AssistantMessage, Message, ToolCall, ToolMessage, UserMessage } from '../agent/model.ts';
import { isObject, objectIn, parseJson, wellFormed } from './loose-json.ts';
import type { Protocol, Step, Target } from './protocol.ts';

export const dataUrl = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`;

/** Each item with a comma before it. */
export const encodeItems = (items: object[]): Buffer =>
  Buffer.from(items.map((item) => `,${JSON.stringify(item, wellFormed)}`).join(''));

/** Nine letters and digits, which every service takes. The place in the history keeps it distinct and stable. */
const neutralId = (position: number, call: number) =>
  `c${position.toString(36).padStart(5, '0')}${call.toString(36).padStart(3, '0')}`;

/** A bad call has had its error as a result. Sent back as written, it would fail every later request. */
const acceptable = (call: ToolCall, id: string): ToolCall => ({
  id,
  name: call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
  arguments: isObject(parseJson(call.arguments)) ? call.arguments : '{}',
});

function visible<Shown extends UserMessage | ToolMessage>(message: Shown, showsImages: boolean): Shown {
  if (showsImages || message.images.length === 0) return message;
  return { ...message, images: [], text: `${message.text}\n[An image is left out: you cannot be shown it.]`.trim() };
}

/** What a service has refused of a history. Leaving out images changes what signatures cover, so reasoning goes too. */
export type Omission = 'reasoning' | 'images';

interface Encoded {
  /** The last message that `bytes` covers. */
  last: Message | undefined;
  position: number;
  prefixChanged: boolean;
  refused: boolean;
  showsImages: boolean;
  bytes: Buffer;
}

/** Turns a history into JSON for one model. What it has encoded once costs nothing in later steps. */
export class HistoryEncoder {
  readonly #protocol: Protocol;
  readonly #cache = new WeakMap<Message, Encoded>();

  constructor(protocol: Protocol) {
    this.#protocol = protocol;
  }

  /** A reply that came only after an omission is marked with it, and it holds for all before that reply. */
  encode(messages: readonly Message[], target: Target, omit?: Omission): Buffer[] {
    const omittedUpTo = (omission: Omission) =>
      omit === omission
        ? messages.length
        : messages.findLastIndex(
            (each) => each.role === 'assistant' && each.replay && this.#replayOf(each, target)?.omit === omission,
          );
    const imagesFrom = omittedUpTo('images');
    const reasoningFrom = Math.max(imagesFrom, omittedUpTo('reasoning'));
    const parts: Buffer[] = [];
    for (const [position, message] of messages.entries()) {
      if (message.role === 'tool') continue;
      const end = position + (message.role === 'assistant' ? message.calls.length : 0);
      const prefixChanged = message.role === 'assistant' && message.prefixChanged;
      const refused = position < reasoningFrom;
      const showsImages = target.takesImages && position >= imagesFrom;
      let known = this.#cache.get(message);
      const isCurrent =
        known?.position === position &&
        known.last === messages[end] &&
        known.prefixChanged === prefixChanged &&
        known.refused === refused &&
        known.showsImages === showsImages;
      if (!known || !isCurrent) {
        const results = messages
          .slice(position + 1, end + 1)
          .flatMap((result) => (result.role === 'tool' ? visible(result, showsImages) : []));
        const items =
          message.role === 'user'
            ? this.#protocol.user(visible(message, showsImages), target, messages[position - 1]?.role === 'tool')
            : this.#protocol.step({ ...this.#step(message, results, position, target), refused }, target);
        known = { position, last: messages[end], prefixChanged, refused, showsImages, bytes: encodeItems(items) };
        this.#cache.set(message, known);
      }
      if (known.bytes.length > 0) parts.push(known.bytes);
    }
    return parts;
  }

  #replayOf({ model, replay }: AssistantMessage, { choice }: Target) {
    if (model.provider !== choice.provider || model.model !== choice.model) return undefined;
    // A plain Chat Completions reply stores nothing.
    const stored = objectIn(replay);
    return (stored.protocol ?? 'chat') === this.#protocol.name ? stored : undefined;
  }

  #step(message: AssistantMessage, results: ToolMessage[], position: number, target: Target): Omit<Step, 'refused'> {
    const replay = this.#replayOf(message, target);
    const ids = new Map(message.calls.map(({ id }, index) => [id, replay ? id : neutralId(position, index)]));
    const wireId = (id: string) => ids.get(id) ?? id;
    return {
      message,
      replay,
      calls: message.calls.map((call) => acceptable(call, wireId(call.id))),
      results: results.map((result) => ({
        ...result,
        callId: wireId(result.callId),
        text: result.text.trim() ? result.text : '(no output)',
      })),
    };
  }
}
