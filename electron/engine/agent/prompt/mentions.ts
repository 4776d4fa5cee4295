import { statSync } from 'node:fs';
import type { Prompt, UserItem } from '#shared/chat.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { resolvePath } from '../../../base/paths.ts';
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

/** Only what the model could have read unasked: pasted text can hold an `@` and any path. */
async function read(turn: Turn, path: string): Promise<ToolResult | undefined> {
  const { root, gate } = turn.services;
  const actor = turn.actor();
  const isFolder = statSync(resolvePath(root, path)).isDirectory();
  const tool = turn.tools().find(({ name }) => name === (isFolder ? 'ls' : 'view'));
  const context = { root, chatId: actor.chatId, takesImages: true, seen: new Map(), drafts: new Map() };
  const prepared = await tool?.prepare(tool.input.parse(isFolder ? { path } : { file_path: path }), context);
  if (!tool || !prepared) return undefined;
  const { outcome, execution } = await gate.judge({ tool: tool.name, effects: prepared.effects }, actor);
  if (outcome !== 'allow') return undefined;
  return prepared.run({
    signal: turn.signal,
    execution,
    mayReveal: (file) => gate.mayReveal(tool.name, file, actor),
    authorize: () => Promise.reject(new Error('A mention only reads.')),
    report: () => {},
  });
}

/** Attaches the files and folders that a message mentions. Any other `@` word stays plain text. */
export async function withMentions(turn: Turn, prompt: Prompt): Promise<Prompt & Pick<UserItem, 'seen'>> {
  let { attachments } = prompt;
  const images = [...prompt.images];
  const seen: Record<string, string> = {};
  let room = PROMPT_LIMITS.attachments;
  for (const path of mentionedPaths(prompt.text)) {
    const result = room > 0 && (await read(turn, path).catch(() => undefined));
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
