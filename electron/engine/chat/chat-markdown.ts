import type { CallItem, ChatItem } from '#shared/chat.ts';

/** The fence is longer than any run of backticks in the text, so that the text cannot end it. */
function fenced(text: string, language = 'text'): string {
  const longest = text.matchAll(/`+/g).reduce((length, [run]) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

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
