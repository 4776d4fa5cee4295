// The model sees masks in place of secrets, and may hand them back. None may reach a file, a program or a server.
import { decodeText } from '../../../base/text.ts';
import { isFileEffect } from '../../permissions/effects.ts';
import { masksIn, type SecretMasks } from '../../permissions/secret-masks.ts';
import type { PreparedCall } from '../tool.ts';

const refusal = (mask: string) =>
  new Error(
    `${mask} stands for a secret that you are not shown, so nothing was done. It can only stay in a file that holds it ` +
      'already. Have the program read the value from its file or variable, or ask the user to put it in.',
  );

/** A call's arguments, with each mask turned back into its value. */
export const unmasked = (json: string, masks: SecretMasks): string =>
  masksIn(json).reduce(
    (text, mask) => text.replaceAll(mask, () => JSON.stringify(masks.valueOf(mask) ?? mask).slice(1, -1)),
    json,
  );

/** Throws if the call would carry a mask, or the value behind one, to where it is not yet. */
export function checkMasks(json: string, { effects }: PreparedCall, masks: SecretMasks): void {
  for (const mask of new Set(masksIn(json))) {
    const value = masks.valueOf(mask) ?? mask;
    const holds = (bytes?: Uint8Array) => bytes !== undefined && decodeText(bytes).includes(value);
    for (const effect of effects) {
      const spreads = isFileEffect(effect)
        ? 'after' in effect && holds(effect.after) && !holds(effect.before)
        : effect.kind !== 'read';
      if (spreads) throw refusal(mask);
    }
  }
}
