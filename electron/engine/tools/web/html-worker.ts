// An entry of its own in the build: a chunk may import the app's entry, and would then run it in the thread.
import { parentPort, workerData } from 'node:worker_threads';
// @ts-expect-error The plugin ships no types.
import { gfm } from '@joplin/turndown-plugin-gfm';
import Turndown from 'turndown';

export interface Conversion {
  html: string;
  /** What relative links are relative to. */
  url: string;
  format: 'text' | 'markdown';
}

/** The little of the DOM that the rules use. */
interface HtmlNode {
  nodeName: string;
  isBlock?: boolean;
  textContent: string;
  getAttribute(name: string): string | null;
}

const UNSEEN = /^(SCRIPT|STYLE|NOSCRIPT|TEMPLATE|SVG|IFRAME)$/;

function convert({ html, url, format }: Conversion): string {
  const service = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
  const addRule = (names: RegExp, replacement: (content: string, node: HtmlNode) => string) =>
    service.addRule(names.source, { filter: (node: HtmlNode) => names.test(node.nodeName.toUpperCase()), replacement });
  // A model reads `snake_case` better without backslashes.
  service.escape = (text) => text;

  if (format === 'markdown') {
    let base = url;
    addRule(/^BASE$/, (_, node) => ((base = URL.parse(node.getAttribute('href') ?? '', url)?.href ?? url), ''));
    const link = (text: string, address: string | null) => {
      const target = address && URL.parse(address, base);
      return text && target && /^(https?|mailto):$/.test(target.protocol) ? `[${text}](${target.href})` : text;
    };
    service.use(gfm as Turndown.Plugin);
    addRule(/^A$/, (content, node) => link(content.trim(), node.getAttribute('href')));
    addRule(/^IMG$/, (_, node) => link(node.getAttribute('alt') ?? '', node.getAttribute('src')).replace(/^\[/, '!['));
  } else {
    addRule(/./, (content, node) => (node.isBlock ? `\n\n${content}\n\n` : content));
    addRule(/^(LI|TR|BR)$/, (content) => `${content.trim()}\n`);
    addRule(/^T[DH]$/, (content) => `${content.trim()}\t`);
    addRule(/^PRE$/, (_, node) => `\n\n${node.textContent}\n\n`);
  }
  addRule(/^TITLE$/, (content) => `${content}\n\n`);
  addRule(UNSEEN, () => '');
  return service.turndown(html);
}

parentPort?.postMessage(convert(workerData as Conversion));
