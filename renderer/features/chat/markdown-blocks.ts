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
