import type { Prompt } from '#shared/chat.ts';
import type { ModelChoice } from '#shared/model.ts';
import { ellipsize } from '#shared/text.ts';
import INSTRUCTIONS from '../../../resources/prompts/title.md?raw';
import { logError } from '../../base/log.ts';
import type { ModelSource } from '../agent/model.ts';

const TITLE_LENGTH = 60;
const EXCERPT_LENGTH = 2000;
const TIME_LIMIT_MS = 60_000;

const firstLine = (text: string) => ellipsize(text.trim().split('\n', 1).join('').trim(), TITLE_LENGTH);

export const plainTitle = ({ text, attachments }: Prompt): string => firstLine(text) || attachments[0]?.name || 'Image';

/** Nothing when the model fails: the plain title will do, and the turn itself reports what is wrong. */
export async function suggestTitle(
  models: ModelSource,
  choice: ModelChoice | undefined,
  text: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const messages = [{ role: 'user' as const, text: ellipsize(text, EXCERPT_LENGTH).toWellFormed(), images: [] }];
  try {
    const model = (await models.resolveSmall()) ?? (await models.resolve(choice && { ...choice, effort: undefined }));
    const limit = AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
    const reply = await model.stream({ system: INSTRUCTIONS, tools: [], messages }, () => {}, limit);
    if (reply.finish === 'refusal') return undefined;
    return firstLine(reply.text.replace(/<think>.*?<\/think>/s, '')).replace(/^["'#*\s]+|["'*.]+$/g, '') || undefined;
  } catch (error) {
    if (!signal.aborted) logError('Asking for a title', error);
    return undefined;
  }
}
