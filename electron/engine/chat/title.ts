import type { Prompt } from '#shared/chat.ts';
import type { ModelChoice, Usage } from '#shared/model.ts';
import { ellipsize } from '#shared/text.ts';
import INSTRUCTIONS from '../../../resources/prompts/title.md?raw';
import { logError } from '../../base/log.ts';
import { withTimeout } from '../../base/timeout.ts';
import type { ModelSource } from '../agent/model.ts';

const TITLE_LENGTH = 60;
const EXCERPT_LENGTH = 2000;
const TIME_LIMIT_MS = 60_000;

const firstLine = (text: string) => ellipsize(text.trim().split('\n', 1).join('').trim(), TITLE_LENGTH);

export const plainTitle = ({ text, attachments }: Prompt): string => firstLine(text) || attachments[0]?.name || 'Image';

/** No title when the model fails: the plain title will do, and the turn itself reports what is wrong. */
export async function suggestTitle(
  models: ModelSource,
  choice: ModelChoice | undefined,
  text: string,
  signal: AbortSignal,
): Promise<{ title?: string; usage?: Usage }> {
  const messages = [{ role: 'user' as const, text: ellipsize(text, EXCERPT_LENGTH).toWellFormed(), images: [] }];
  try {
    const model = (await models.resolveSmall()) ?? (await models.resolve(choice && { ...choice, effort: undefined }));
    const request = { system: INSTRUCTIONS, tools: [], messages };
    const {
      text: written,
      finish,
      usage,
    } = await withTimeout((deadline) => model.stream(request, () => {}, deadline.signal), {
      ms: TIME_LIMIT_MS,
      signal,
    });
    return { title: finish === 'refusal' ? undefined : firstLine(written).replace(/^["'#*\s]+|["'*.]+$/g, ''), usage };
  } catch (error) {
    if (!signal.aborted) logError('Asking for a title', error);
    return {};
  }
}
