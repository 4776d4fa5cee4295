import { type Stats, statSync } from 'node:fs';
import type { Prompt, UserItem } from '#shared/chat.ts';
import { type Mention, mentionsIn } from '#shared/mentions.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import { code } from '#shared/rule-words.ts';
import { ellipsize } from '#shared/text.ts';
import type { FileKnowledge, ToolResult } from '#shared/tool-result.ts';
import { resolvePath } from '../../../base/paths.ts';
import { runCalls } from '../calls/schedule.ts';
import { newCall, Transcript } from '../transcript.ts';
import type { Turn } from '../turn.ts';

const FILE_NAME = /^[\p{L}\p{N}_~./-]+\.\p{L}\w{0,3}$/u;
const CODE_BLOCK = /```[^]*?```/g;
const MAX_WARNINGS = 5;

/** Reads only what the model could have read unasked, since pasted text can hold an `@` and any path. Else it says why not. */
async function read(turn: Turn, path: string, stats: Stats): Promise<ToolResult | string> {
  const [name, input] = stats.isDirectory() ? ['ls', { path }] : ['view', { file_path: path }];
  const call = newCall({ id: path, name, arguments: JSON.stringify(input) });
  const transcript = Transcript.temporary();
  transcript.put(call);
  await runCalls({ ...turn, transcript, services: { ...turn.services, canAsk: false } }, [call], { takesImages: true });
  const { result, verdict } = transcript.items.find((item) => item.kind === 'call') ?? {};
  if (result && !result.failed) return result;
  if (verdict?.outcome === 'ask') return `${verdict.reason} The model can ask you to let it read this.`;
  return verdict?.outcome === 'refuse' ? verdict.reason : ellipsize(result?.content ?? 'The turn was stopped.', 300);
}

function statMention(root: string, path: string): Stats | undefined {
  try {
    return statSync(resolvePath(root, path));
  } catch {
    // Most `@` words are no paths.
    return undefined;
  }
}

/** Tells a mistyped path from a handle, a decorator or a package such as `@types/node`. */
function isMeantAsPath(root: string, { spellings, isQuoted }: Mention): boolean {
  const path = spellings.at(-1) ?? '';
  const [folder, ...rest] = path.split('/');
  return isQuoted || FILE_NAME.test(path) || Boolean(folder && rest.length > 0 && statMention(root, folder));
}

interface ReadMentions {
  prompt: Prompt & FileKnowledge & Pick<UserItem, 'mentionedImages'>;
  /** For the user: which paths were not attached, and why. */
  warnings: string[];
}

/** Attaches the files and folders that a message mentions. Any other `@` word stays plain text. */
export async function withMentions(turn: Turn, typed: Prompt): Promise<ReadMentions> {
  const { root } = turn.services;
  const prose = typed.text.replace(CODE_BLOCK, '');
  const outcomes = new Map<string, ToolResult | string>();
  let room = PROMPT_LIMITS.attachments;
  for (const mention of mentionsIn(typed.text)) {
    const found = mention.spellings.map((path) => ({ path, stats: statMention(root, path) }));
    const { path = '', stats } = found.find((each) => each.stats) ?? found.at(-1) ?? {};
    if (outcomes.has(path)) continue;
    if (stats) {
      const outcome =
        room > 0 ? await read(turn, path, stats) : `A message can mention ${PROMPT_LIMITS.attachments} paths at most.`;
      if (typeof outcome !== 'string') room--;
      outcomes.set(path, outcome);
    } else if (isMeantAsPath(root, mention) && prose.includes(path)) {
      outcomes.set(path, 'There is no such file or folder.');
    }
  }

  const prompt = { text: typed.text, images: [...typed.images], attachments: typed.attachments, seen: {}, unseen: {} };
  const warnings: string[] = [];
  for (const [path, outcome] of outcomes) {
    if (typeof outcome === 'string') {
      warnings.push(`${code(`@${path}`)} was not attached. ${outcome}`);
      continue;
    }
    const name = `@${path}`;
    prompt.attachments = [
      ...prompt.attachments.filter((other) => other.name !== name),
      { name, text: outcome.content },
    ];
    const isNew = (base64: string) => prompt.images.every((image) => image.base64 !== base64);
    prompt.images.push(...(outcome.images ?? []).filter(({ base64 }) => isNew(base64)));
    Object.assign(prompt.seen, outcome.metadata.seen);
    Object.assign(prompt.unseen, outcome.metadata.unseen);
  }
  const unnamed = warnings.splice(MAX_WARNINGS).length;
  if (unnamed > 0) warnings.push(`Nor were ${unnamed} more of the mentioned paths.`);
  const mentionedImages = prompt.images.length - typed.images.length;
  return { prompt: { ...prompt, ...(mentionedImages > 0 && { mentionedImages }) }, warnings };
}
