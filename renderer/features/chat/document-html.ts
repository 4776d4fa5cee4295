// The HTML in a Markdown file, cut down to what Markdown itself can say.
import type { ExtraProps } from 'react-markdown';

type Parent = NonNullable<ExtraProps['node']>;
type Child = Parent['children'][number];

const KEPT = /^(h[1-6]|p|a|b|strong|i|em|code|br|hr|img|ul|ol|li|blockquote|table|thead|tbody|tr|th|td)$/;
const BLOCKS = /^(div|summary|details|pre)$/;
const ATTRIBUTES = ['href', 'src', 'alt'];

function convert(node: Node): Child[] {
  if (node instanceof Text) {
    const isBetweenCells = node.parentElement?.matches('table, thead, tbody, tr');
    return isBetweenCells ? [] : [{ type: 'text', value: node.data }];
  }
  if (!(node instanceof HTMLElement) || node.matches('script, style')) return [];
  const children = [...node.childNodes].flatMap(convert);
  if (BLOCKS.test(node.localName)) return [{ type: 'element', tagName: 'div', properties: {}, children }];
  if (!KEPT.test(node.localName)) return children;
  // Within a paragraph each tag comes alone, without its text.
  if (children.length === 0 && !node.matches('br, hr, img, td, th')) return [];
  const properties = Object.fromEntries(ATTRIBUTES.map((name) => [name, node.getAttribute(name) ?? undefined]));
  return [{ type: 'element', tagName: node.localName, properties, children }];
}

/** A parsed document runs no script and loads nothing. Its links and images then get the checks of all others. */
export const simplifyHtml = () =>
  function simplify(parent: Parent): void {
    parent.children = parent.children.flatMap((child) => {
      if (child.type === 'element') simplify(child);
      if (child.type !== 'raw') return child;
      return [...new DOMParser().parseFromString(child.value, 'text/html').body.childNodes].flatMap(convert);
    });
  };
