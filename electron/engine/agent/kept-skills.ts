// A skill that the model has read goes on applying after a compaction, and a summary would lose its wording.
import type { ChatItem, KeptSkill } from '#shared/chat.ts';
import { latestCompaction } from './model-messages.ts';

/** The skills that were read in these items or kept by the last compaction. The latest keep their text, while it fits. */
export function skillsToKeep(
  all: readonly ChatItem[],
  summarised: readonly ChatItem[],
  characters: number,
): KeptSkill[] {
  const read = summarised.flatMap((item): KeptSkill[] =>
    item.kind === 'call' && item.name === 'view' && item.state === 'done' && /(^|\/)SKILL\.md$/.test(item.title)
      ? [{ path: item.title, text: item.result?.content }]
      : [],
  );
  const byPath = Map.groupBy([...(latestCompaction(all)?.compaction?.skills ?? []), ...read], ({ path }) => path);
  let room = characters;
  return [...byPath].toReversed().map(([path, views]) => {
    // A long skill is read in pages.
    const text = [...new Set(views.flatMap((view) => view.text ?? []))].join('\n');
    if (!text || text.length > room) return { path };
    room -= text.length;
    return { path, text };
  });
}

export const describeSkill = ({ path, text }: KeptSkill): string =>
  text ? `<skill path=${JSON.stringify(path)}>\n${text}\n</skill>` : `View ${path} again before you go on with it.`;
