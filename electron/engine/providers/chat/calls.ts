import { isObject, type JsonObject } from '#shared/json.ts';
import type { ToolCall } from '../../agent/model.ts';
import { objectIn, parseJson, textIn } from '../loose-json.ts';

interface Draft extends ToolCall {
  /** Fields that we don't know, such as Gemini's signature. */
  extras: JsonObject;
}

const isWhole = (json: string) => json.trimEnd().endsWith('}') && isObject(parseJson(json));

/** Puts streamed calls together. Servers omit, repeat and reuse both `index` and `id`. */
export class CallAssembler {
  readonly #drafts: Draft[] = [];
  readonly #byIndex = new Map<number, Draft>();

  add({ index, id, type: _type, function: fn, ...extras }: JsonObject): void {
    const { name, arguments: written } = objectIn(fn);
    const piece = {
      id: textIn(id),
      name: textIn(name),
      arguments: isObject(written) ? JSON.stringify(written) : textIn(written),
    };
    let draft = this.#continued(piece, typeof index === 'number' ? index : undefined);
    if (!draft) this.#drafts.push((draft = { id: '', name: '', arguments: '', extras: {} }));
    if (typeof index === 'number') this.#byIndex.set(index, draft);
    draft.id ||= piece.id;
    if (piece.name !== draft.name) draft.name += piece.name;
    draft.arguments += piece.arguments;
    for (const [key, value] of Object.entries(extras)) if (value !== null) draft.extras[key] = value;
  }

  #continued(piece: ToolCall, index: number | undefined): Draft | undefined {
    const last = this.#drafts.at(-1);
    const placed = index === undefined ? last : this.#byIndex.get(index);
    if (!piece.name) {
      const named =
        piece.id && placed?.id !== piece.id ? this.#drafts.findLast(({ id }) => id === piece.id) : undefined;
      return named ?? placed ?? (piece.id || piece.arguments ? undefined : last);
    }
    const draft =
      piece.id && placed?.id && placed.id !== piece.id ? this.#drafts.findLast(({ id }) => id === piece.id) : placed;
    const startsAnother = draft?.name && (piece.arguments || piece.name !== draft.name) && isWhole(draft.arguments);
    return startsAnother ? undefined : draft;
  }

  finish(): { calls: ToolCall[]; extras: JsonObject[] } {
    const drafts = this.#drafts.filter((draft) => draft.name || draft.arguments);
    const taken = new Set(['']);
    const calls = drafts.map((draft) => {
      const id = taken.has(draft.id) ? Math.random().toString(36).slice(2, 11).padEnd(9, '0') : draft.id;
      taken.add(id);
      return { id, name: draft.name, arguments: draft.arguments.trim() ? draft.arguments : '{}' };
    });
    return { calls, extras: drafts.map((draft) => draft.extras) };
  }
}
