import { countOf, cutMiddle } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { logError } from '../../../base/log.ts';
import { MAX_CONTENT_LENGTH } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { withNote } from './consent.ts';

const MASK_NOTE =
  '[Each [secret:…] hides a value from you. The file or program has the real one; an edit can leave it as shown.]';

function shortened(turn: Turn, text: string): string {
  if (text.length <= MAX_CONTENT_LENGTH) return text;
  const ends = cutMiddle(text, MAX_CONTENT_LENGTH - 1000);
  try {
    const file = turn.services.saveOutput(turn.actor().chatId, text);
    return `${ends}\n[All ${countOf(text.length, 'character')} are in ${file}; use grep or view.]`;
  } catch (error) {
    logError('Saving a long result', error);
    return ends;
  }
}

/** A result as the model may have it. Secrets are masked before the text is cut, which could leave a part of one. */
export function forModel(turn: Turn, result: ToolResult, note?: string): ToolResult {
  const { masks } = turn.services;
  const mask = (text: string) => masks.mask(turn.actor().chatId, text);
  masks.refresh();
  const content = mask(result.content);
  const items = result.diagnostics?.items.map((item) => ({ ...item, message: mask(item.message) }));
  return {
    ...result,
    content: withNote(shortened(turn, content) + (content === result.content ? '' : `\n${MASK_NOTE}`), note),
    ...(result.diagnostics && items && { diagnostics: { ...result.diagnostics, items } }),
  };
}
