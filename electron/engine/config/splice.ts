// Changes one value in JSON text. jsonc-parser's own `modify` drops or moves the comments beside what it adds or removes.
import { createScanner, findNodeAtLocation, getNodeValue, type JSONPath, type Node } from 'jsonc-parser';
import type { Json } from '#shared/json.ts';
import { hunksBetween } from '#shared/line-diff.ts';
import { treeOf } from './parse.ts';

/** As the last step of a path: after an array's last item. */
export const APPEND = -1;

const endOf = (node: Node) => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert = '') => text.slice(0, from) + insert + text.slice(to);
const lineStart = (text: string, offset: number) => text.lastIndexOf('\n', offset - 1) + 1;
const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? '';
const lineEndOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');
const indentUnit = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

const print = (text: string, value: Json, indent: string) =>
  JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndOf(text) + indent);

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, value: Node): string {
  const item = value.parent?.type === 'property' ? value.parent : value;
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const ownComma = commaAfter(text, item);
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);
  const [before, after] = [rest.slice(0, item.offset), rest.slice(endOf(item))];
  const endsLine = /^[ \t]*\r?\n/.test(after);
  const start = lineStart(text, item.offset);
  const startsLine = before.slice(start).trim() === '';
  let result = before + after.replace(/^[ \t]+/, '');
  if (startsLine && endsLine) result = before.slice(0, start) + after.slice(after.indexOf('\n') + 1);
  else if (!startsLine && (endsLine || earlierComma !== undefined)) result = before.trimEnd() + after;
  return earlierComma === undefined ? result : splice(result, earlierComma, earlierComma + 1);
}

function insert(text: string, parent: Node, key: string | number, value: Json): string {
  const last = parent.children?.at(-1);
  const closing = endOf(parent) - 1;
  const at = text.slice(0, closing).trimEnd().length;
  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const hasTrailingComma = last && commaAfter(text, last) !== undefined;
  const closesOwnLine = text.slice(at, closing).includes('\n');
  const outer = indentAt(text, parent.offset);
  const followsOwnLine = last && lineStart(text, last.offset) > parent.offset;
  const indent = followsOwnLine ? indentAt(text, last.offset) : outer + indentUnit(text);
  const item =
    last && !closesOwnLine
      ? ` ${label}${JSON.stringify(value)}`
      : `${lineEndOf(text)}${indent}${label}${print(text, value, indent)}`;
  const tail = hasTrailingComma ? ',' : last || closesOwnLine ? '' : lineEndOf(text) + outer;
  const result = splice(text, at, at, item + tail);
  return last && !hasTrailingComma ? splice(result, endOf(last), endOf(last), ',') : result;
}

function insertBefore(text: string, item: Node, value: Json): string {
  const start = lineStart(text, item.offset);
  const indent = text.slice(start, item.offset);
  if (indent.trim()) return splice(text, item.offset, item.offset, `${JSON.stringify(value)}, `);
  return splice(text, start, start, `${indent}${print(text, value, indent)},${lineEndOf(text)}`);
}

/** Touches only the items that differ, so that the others keep their layout and their comments. */
function setItems(text: string, path: JSONPath, items: Node[], values: Json[]): string {
  const spell = (value: unknown) => JSON.stringify(value);
  const hunks = hunksBetween(items.map(getNodeValue).map(spell), values.map(spell));
  // From the end, so that the earlier items keep their indexes.
  return hunks.reduceRight((earlier, { before, after }) => {
    let changed = earlier;
    const added = values.slice(after.start, after.end);
    for (let index = before.end - 1; index >= before.start + added.length; index--) {
      changed = setValue(changed, [...path, index], undefined);
    }
    for (const [offset, value] of added.entries()) {
      const index = before.start + offset;
      const next = index >= before.end && nodeAt(changed, [...path, index]);
      changed = next ? insertBefore(changed, next, value) : setValue(changed, [...path, index], value);
    }
    return changed;
  }, text);
}

/** Sets the value at `path`, making what leads to it. `undefined` removes it. The text must be well-formed. */
export function setValue(text: string, path: JSONPath, value: Json | undefined): string {
  const tree = treeOf(text);
  if (!tree) {
    const lineEnd = lineEndOf(text);
    return value === undefined
      ? text
      : setValue(`${text}${/[^\n]$/.test(text) ? lineEnd : ''}{}${lineEnd}`, path, value);
  }
  const node = findNodeAtLocation(tree, [...path]);
  if (value === undefined) return node ? remove(text, node) : text;
  if (node?.type === 'array' && Array.isArray(value)) return setItems(text, path, node.children ?? [], value);
  const key = path.at(-1);
  if (node || key === undefined) {
    const target = node ?? tree;
    return splice(text, target.offset, endOf(target), print(text, value, indentAt(text, target.offset)));
  }
  const parent = findNodeAtLocation(tree, path.slice(0, -1));
  if (parent?.type === (typeof key === 'string' ? 'object' : 'array')) return insert(text, parent, key, value);
  return setValue(text, path.slice(0, -1), typeof key === 'string' ? { [key]: value } : [value]);
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const tree = treeOf(text);
  return tree && findNodeAtLocation(tree, [...path]);
}

export const typeAt = (text: string, path: JSONPath): Node['type'] | undefined => nodeAt(text, path)?.type;

export const hasValue = (text: string, path: JSONPath): boolean => nodeAt(text, path) !== undefined;

/** Removes a list or an object that holds nothing, not even a comment. */
export function removeIfEmpty(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  return node?.parent && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node))) ? remove(text, node) : text;
}
