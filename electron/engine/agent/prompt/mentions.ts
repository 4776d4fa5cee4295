import { type Stats, statSync } from 'node:fs';
import type { Prompt, UserItem } from '#shared/chat.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { resolvePath } from '../../../base/paths.ts';
import { runCalls } from '../calls/schedule.ts';
import { newCall, Transcript } from '../transcript.ts';
import type { Turn } from '../turn.ts';

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;
const CLOSING_PUNCTUATION = /[.,:;!?)]{1,5}$/;
/** Pasted code can hold any number of `@` words that are no paths. */
const MAX_CANDIDATES = 200;

function mentionedPaths(text: string): string[] {
  const spellings = text
    .matchAll(MENTION)
    .take(MAX_CANDIDATES)
    .flatMap(([, quoted, bare = '']) => (quoted ? [quoted] : [bare, bare.replace(CLOSING_PUNCTUATION, '')]));
  return [...new Set(spellings)].filter(Boolean);
}

/** Only what the model could have read unasked, since pasted text can hold an `@` and any path. */
async function read(turn: Turn, path: string): Promise<ToolResult | undefined> {
  const stats = statMention(turn.services.root, path);
  if (!stats) return undefined;
  const [name, input] = stats.isDirectory() ? ['ls', { path }] : ['view', { file_path: path }];
  const call = newCall({ id: path, name, arguments: JSON.stringify(input) });
  const transcript = Transcript.temporary();
  transcript.put(call);
  await runCalls({ ...turn, transcript, services: { ...turn.services, canAsk: false } }, [call], { takesImages: true });
  const [finished] = transcript.items;
  return finished?.kind === 'call' ? finished.result : undefined;
}

function statMention(root: string, path: string): Stats | undefined {
  try {
    return statSync(resolvePath(root, path));
  } catch {
    // Most `@` words are no paths.
    return undefined;
  }
}

/** Attaches the files and folders that a message mentions. Any other `@` word stays plain text. */
export async function withMentions(turn: Turn, prompt: Prompt): Promise<Prompt & Pick<UserItem, 'seen'>> {
  let { attachments } = prompt;
  const images = [...prompt.images];
  const seen: Record<string, string> = {};
  let room = PROMPT_LIMITS.attachments;
  for (const path of mentionedPaths(prompt.text)) {
    const result = room > 0 && (await read(turn, path));
    if (!result || result.failed) continue;
    room--;
    const name = `@${path}`;
    // A message that is sent again brings the older copy along.
    attachments = [...attachments.filter((older) => older.name !== name), { name, text: result.content }];
    images.push(...(result.images ?? []).filter(({ base64 }) => images.every((image) => image.base64 !== base64)));
    Object.assign(seen, result.metadata.seen);
  }
  return { text: prompt.text, images, attachments, seen };
}
