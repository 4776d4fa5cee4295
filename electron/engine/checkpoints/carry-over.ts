import { mergeText } from '../files/merge.ts';
import { type Content, contentOf, isLink, sameVersion } from './versions.ts';

/**
 * Makes in `target` the change that leads from `base` to `wanted`. False when `target` differs from `base`
 * in the same lines, or is not text.
 */
export function carryOver(base?: Content, wanted?: Content, target?: Content): Content | undefined | false {
  if (sameVersion(target, base) || sameVersion(target, wanted)) return wanted;
  if (!base || !wanted || !target || [base, wanted, target].some(isLink)) return false;
  const merged = mergeText(base.bytes, wanted.bytes, target.bytes);
  return merged ? contentOf(merged, base.mode === wanted.mode ? target.mode : wanted.mode) : false;
}
