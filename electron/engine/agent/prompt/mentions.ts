import { type Stats, statSync } from 'node:fs';
import type { Prompt, UserItem } from '#shared/chat.ts';
import { type Mention, mentionsIn, partOf } from '#shared/mentions.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import { code } from '#shared/rule-words.ts';
import { ellipsize } from '#shared/text.ts';
import type { FileKnowledge, ToolResult } from '#shared/tool-result.ts';
import { resolvePath } from '../../../base/paths.ts';
import { runCalls } from '../calls/schedule.ts';
import { KnownFiles } from '../known-files.ts';
import { newCall, Transcript } from '../transcript.ts';
import type { Turn } from '../turn.ts';

const FILE_NAME = /^[\p{L}\p{N}_~./-]+\.\p{L}\w{0,3}$/u;
const CODE_BLOCK = /```[^]*?```/g;
const MAX_WARNINGS = 5;

type Part = ReturnType<typeof partOf>;

/** Reads only what the model could have read unasked, since pasted text can hold an `@` and any path. Else it says why not. */
async function read(turn: Turn, path: string, stats: Stats, page = {}): Promise<ToolResult | string> {
  const [name, input] = stats.isDirectory() ? ['ls', { path }] : ['view', { file_path: path, ...page }];
  const call = newCall({ id: path, name, arguments: JSON.stringify(input) });
  const transcript = Transcript.temporary();
  transcript.put(call);
  await runCalls({ ...turn, transcript, services: { ...turn.services, canAsk: false } }, [call], { takesImages: true });
  const { result, verdict } = transcript.items.find((item) => item.kind === 'call') ?? {};
  if (result && !result.failed) return result;
  if (verdict?.outcome === 'ask') return `${verdict.reason} The model can ask you to let it read this.`;
  return verdict?.outcome === 'refuse' ? verdict.reason : ellipsize(result?.content ?? 'The turn was stopped.', 300);
}

/** Reads the lines or the symbol that a mention names, or else the whole of it. */
async function readPart(turn: Turn, { path, line, endLine, symbol }: Part, stats: Stats): Promise<ToolResult | string> {
  const readLines = (first: number, last = first) =>
    read(turn, path, stats, { offset: first - 1, limit: last - first + 1 });
  if (line) return readLines(line, endLine);
  if (!symbol) return read(turn, path, stats);
  // No server sees a file that may not be read.
  const opening = await readLines(1);
  if (typeof opening === 'string') return opening;
  const outline = await turn.services.lsp.outline(resolvePath(turn.services.root, path), turn.signal);
  const named = outline.filter(({ name }) => name === symbol);
  const found = named.length > 0 ? named : outline.filter(({ name }) => name.endsWith(`.${symbol}`));
  if (found.length === 0) return `${code(path)} declares no ${code(symbol)}.`;
  // Overloads, and a type and a value of one name, are read together.
  return readLines(found[0]!.line, Math.max(...found.map((each) => each.endLine)));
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
  const { path } = partOf(spellings.at(-1) ?? '');
  const [folder, ...rest] = path.split('/');
  return (
    isQuoted ||
    FILE_NAME.test(path) ||
    Boolean(folder && folder !== 'types' && rest.length > 0 && statMention(root, folder))
  );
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
    const found = mention.spellings.flatMap((path) =>
      [{ path }, partOf(path)].map((part) => ({ path, part, stats: statMention(root, part.path) })),
    );
    const { path = '', part, stats } = found.find((each) => each.stats) ?? found.at(-1) ?? {};
    if (outcomes.has(path)) continue;
    if (part && stats) {
      const outcome =
        room > 0
          ? await readPart(turn, part, stats)
          : `A message can mention ${PROMPT_LIMITS.attachments} paths at most.`;
      if (typeof outcome !== 'string') room--;
      outcomes.set(path, outcome);
    } else if (isMeantAsPath(root, mention) && prose.includes(partOf(path).path)) {
      outcomes.set(path, 'There is no such file or folder.');
    }
  }

  const prompt = { text: typed.text, images: [...typed.images], attachments: typed.attachments, seen: {}, unseen: {} };
  const warnings: string[] = [];
  const known = new KnownFiles();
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
    known.learn(outcome.metadata);
  }
  [prompt.seen, prompt.unseen] = [Object.fromEntries(known.seen), Object.fromEntries(known.unseen)];
  const unnamed = warnings.splice(MAX_WARNINGS).length;
  if (unnamed > 0) warnings.push(`Nor were ${unnamed} more of the mentioned paths.`);
  const mentionedImages = prompt.images.length - typed.images.length;
  return { prompt: { ...prompt, ...(mentionedImages > 0 && { mentionedImages }) }, warnings };
}
