// Finds text in what the transcript has drawn, and brings it into sight.

const FINDABLE = '[data-findable]';
const CONTROLS = '.code-block-bar, .visually-hidden';
/** Painting more than this many would slow scrolling down. */
const MAX_RANGES = 5000;

/** A match may run over several text nodes, as in highlighted code. */
function rangesInOne(root: Element, pattern: RegExp): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest(CONTROLS)) continue;
    pieces.push({ node, start: text.length });
    text += node.nodeValue;
  }
  let at = 0;
  const placeOf = (offset: number, isEnd: boolean): [Node, number] => {
    while ((pieces[at + 1]?.start ?? Infinity) <= offset - Number(isEnd)) at++;
    return [pieces[at]!.node, offset - pieces[at]!.start];
  };
  return Array.from(text.matchAll(pattern).take(MAX_RANGES), ({ index, 0: match }) => {
    const range = new Range();
    range.setStart(...placeOf(index, false));
    range.setEnd(...placeOf(index + match.length, true));
    return range;
  });
}

export const rangesOf = (root: Element, pattern: RegExp): Range[] =>
  [...root.querySelectorAll(FINDABLE)].flatMap((element) => rangesInOne(element, pattern));

/** Scrolls the boxes between a range and the list, such as a command's output, where they hide it. */
export function revealWithin(range: Range, list: Element): void {
  for (let box = range.startContainer.parentElement; box && box !== list; box = box.parentElement) {
    if (!getComputedStyle(box).overflow.includes('auto')) continue;
    const view = box.getBoundingClientRect();
    const { top, bottom, left, right } = range.getBoundingClientRect();
    if (top < view.top || bottom > view.top + box.clientHeight) box.scrollTop += top - view.top - view.height / 2;
    if (left < view.left || right > view.left + box.clientWidth) box.scrollLeft += left - view.left - view.width / 3;
  }
}
