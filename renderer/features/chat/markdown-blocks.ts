const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})(.*)/;
const LIST_ITEM = /^ {0,3}([-*+]|\d+[.)])\s/;
const DEFINITION = /^ {0,3}\[[^\]\n]{1,200}\]:/m;

/** Splits Markdown into blocks that render independently, so that a streaming reply parses only its last block again. */
export function splitBlocks(text: string): string[] {
  // A reference needs its definition in the same document.
  if (DEFINITION.test(text)) return [text];
  const blocks: string[] = [];
  let block = '';
  let fence: string | undefined;
  let afterBlank = false;
  let hasList = false;
  for (const line of text.split(/(?<=\n)/)) {
    const isListItem = LIST_ITEM.test(line);
    if (!fence && afterBlank && /^\S/.test(line) && !(hasList && isListItem)) {
      blocks.push(block);
      block = '';
      hasList = false;
    }
    block += line;
    hasList ||= isListItem;
    afterBlank = line.trim() === '';
    const [, mark, info] = FENCE.exec(line) ?? [];
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence) && !info?.trim()) fence = undefined;
  }
  return [...blocks, block];
}

const OUTER_ITEM = /^(?=(?:[-*+]|\d+[.)])\s)/m;

/** Blocks, with each item of a list on its own. */
export function splitPassages(text: string): string[] {
  const passages = splitBlocks(text).flatMap((block) => {
    // At the margin, a fence may hold lines that look like items.
    if (DEFINITION.test(block) || /^(```|~~~)/m.test(block)) return block;
    // Markdown counts on from a list's first number, whatever the others say.
    let previous: number | undefined;
    return block.split(OUTER_ITEM).map((part) => {
      const [written] = /^\d+(?=[.)]\s)/.exec(part) ?? [];
      previous = written === undefined ? undefined : previous === undefined ? Number(written) : previous + 1;
      return written === undefined ? part : previous + part.slice(written.length);
    });
  });
  return passages.map((passage) => passage.trimEnd()).filter(Boolean);
}
