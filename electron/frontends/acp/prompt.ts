import { fileURLToPath } from 'node:url';
import { type ContentBlock, RequestError } from '@agentclientprotocol/sdk';
import type { Prompt } from '#shared/chat.ts';
import type { Image } from '#shared/model.ts';

/** A link to a file becomes a mention, so that the gate decides whether it is read. */
function linkText(uri: string): string {
  const url = URL.parse(uri);
  return url?.protocol === 'file:' && !url.host ? `@"${fileURLToPath(url)}"` : uri;
}

/** An editor's message as Lathe's. The engine checks the sizes and the images' types. */
export function promptFrom(blocks: ContentBlock[]): Prompt {
  const prompt: Prompt = { text: '', images: [], attachments: [] };
  const addWords = (words: string) =>
    (prompt.text += /\S$/.test(prompt.text) && /^\S/.test(words) ? ` ${words}` : words);
  for (const block of blocks) {
    if (block.type === 'text') addWords(block.text);
    else if (block.type === 'resource_link') addWords(linkText(block.uri));
    else if (block.type === 'image')
      prompt.images.push({ mediaType: block.mimeType as Image['mediaType'], base64: block.data });
    else if (block.type === 'resource' && 'text' in block.resource) {
      prompt.attachments.push({ name: block.resource.uri, text: block.resource.text });
    } else throw RequestError.invalidParams(undefined, 'Lathe takes text, images and text files.');
  }
  return prompt;
}
