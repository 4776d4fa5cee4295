import type { Image } from '#shared/model.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { decodeText } from '../../base/text.ts';
import type { CallResult, Resource } from './connection.ts';

const MAX_IMAGES = 8;

/** A provider refuses the whole request when an image is not what its label says, so the bytes decide. */
const SIGNATURES: [RegExp, Image['mediaType']][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
];

export function describeResource({ uri, uriTemplate, name, mimeType, description }: Resource): string {
  const details = [name, mimeType, description && ellipsize(description.replace(/\s+/g, ' '), 200)].filter(Boolean);
  return [uri ?? `${uriTemplate} (template)`, ...details].join(' | ');
}

/** Turns a server's answer into a result for the model. */
export function presentResult(result: CallResult, takesImages: boolean): ToolResult {
  const images: Image[] = [];

  function presentBytes(base64: string, label = 'binary data'): string {
    const bytes = Buffer.from(base64, 'base64');
    if (/^(text\/|application\/json)/.test(label)) return decodeText(bytes);
    const mediaType = SIGNATURES.find(([start]) => start.test(bytes.toString('latin1', 0, 12)))?.[1];
    const subject = `${mediaType ?? ellipsize(label, 100)}, ${countOf(bytes.length, 'byte')}`;
    if (!mediaType) return `[Not shown: ${subject}]`;
    if (!takesImages) return `[Not shown, since this model takes no images: ${subject}]`;
    if (bytes.length > PROMPT_LIMITS.imageBytes) return `[Not shown, since it is too large: ${subject}]`;
    if (images.length === MAX_IMAGES) return `[Not shown, since ${MAX_IMAGES} images came before it: ${subject}]`;
    images.push({ mediaType, base64: bytes.toString('base64') });
    return `[Image: ${subject}]`;
  }

  const blocks = result.content ?? [];
  const parts = blocks.map((block) => {
    const { resource } = block;
    if (resource)
      return `[Resource ${resource.uri}]\n${resource.text ?? presentBytes(resource.blob ?? '', resource.mimeType)}`;
    if (block.type === 'resource_link') return `[Resource link: ${describeResource(block)}]`;
    if (block.data !== undefined) return presentBytes(block.data, block.mimeType);
    return block.text ?? `[Not shown: content of the type ${block.type}]`;
  });
  // A server that sends both is meant to say the same in each.
  if (result.structuredContent && !blocks.some((block) => block.text?.trim())) {
    parts.push(JSON.stringify(result.structuredContent));
  }

  const text = parts.join('\n').trimEnd();
  const failed = result.isError === true;
  const summary = images.length > 0 ? countOf(images.length, 'image') : countOf(text.length, 'character');
  return {
    content: text.toWellFormed() || (failed ? 'The tool failed without saying why.' : 'No output.'),
    metadata: failed ? {} : { summary },
    ...(images.length > 0 && { images }),
    failed,
  };
}
