import type { CallItem, ChatItem } from '#shared/chat.ts';
import { fenced } from '#shared/markdown.ts';

const escaped = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&#!|~]/g, '\\$&');

const describeCall = ({ name, state, arguments: input, result }: CallItem) =>
  [`**${escaped(name)}** (${state})`, fenced(input, 'json'), result && fenced(result.content)]
    .filter(Boolean)
    .join('\n\n');

function describe(item: ChatItem): string {
  switch (item.kind) {
    case 'user': {
      const extras = [...item.attachments.map(({ name }) => escaped(name)), ...item.images.map(() => 'an image')];
      return ['## You', item.text, extras.length > 0 && `Attached: ${extras.join(', ')}`, '## Lathe']
        .filter(Boolean)
        .join('\n\n');
    }
    case 'assistant':
      return item.text;
    case 'call':
      return describeCall(item);
    case 'notice':
      return `> ${escaped(item.text)}`;
    default:
      return '';
  }
}

export const chatMarkdown = (title: string, items: ChatItem[]): string =>
  `${[`# ${escaped(title)}`, ...items.map(describe)].filter(Boolean).join('\n\n')}\n`;
