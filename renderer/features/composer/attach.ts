import { useEffect, useState } from 'react';
import { addToDraft, currentDraftKey, draftOf, EMPTY_PROMPT, focusComposer } from '#renderer/store/drafts.ts';
import { toastError } from '#renderer/store/layout.ts';
import type { Prompt } from '#shared/chat.ts';
import type { Image } from '#shared/model.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import { countOf, messageOf } from '#shared/text.ts';

const IMAGE_TYPES: Image['mediaType'][] = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const MAX_BYTES_PER_CHARACTER = 3;

/** Unlike `Blob.text`, a FileReader honours a UTF-16 byte order mark. */
const readText = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.addEventListener('error', () => reject(new Error('It cannot be read. For a folder, type @ and its name.')));
    reader.readAsText(file, 'utf-8');
  });

async function read(file: File): Promise<Prompt> {
  const mediaType = IMAGE_TYPES.find((type) => type === file.type);
  if (mediaType) {
    if (file.size > PROMPT_LIMITS.imageBytes)
      throw new Error(`An image can be ${PROMPT_LIMITS.imageBytes / 1e6} MB at most.`);
    return { ...EMPTY_PROMPT, images: [{ mediaType, base64: (await file.bytes()).toBase64() }] };
  }
  const tooLong = new Error(`A file can hold ${countOf(PROMPT_LIMITS.characters, 'character')} at most.`);
  if (file.size > PROMPT_LIMITS.characters * MAX_BYTES_PER_CHARACTER) throw tooLong;
  const text = await readText(file);
  if (text.includes('\0')) throw new Error('It is neither text nor a PNG, JPEG, GIF or WebP image.');
  if (text.includes('\uFFFD')) throw new Error('It is not UTF-8 or UTF-16 text.');
  if (text.length > PROMPT_LIMITS.characters) throw tooLong;
  return { ...EMPTY_PROMPT, attachments: [{ name: file.name, text }] };
}

/** Adds what it can to the draft, and says why it left out the rest. */
export async function attachFiles(files: File[]): Promise<void> {
  const key = currentDraftKey();
  for (const file of files) {
    const { images, attachments } = draftOf(key);
    if (images.length + attachments.length >= PROMPT_LIMITS.attachments) {
      return toastError(`A message can carry ${PROMPT_LIMITS.attachments} images and files at most.`);
    }
    await read(file).then(
      (added) => addToDraft(key, added),
      (error: unknown) => toastError(`\`${file.name}\` was not attached. ${messageOf(error)}`),
    );
  }
  focusComposer();
}

/** Takes files that are dropped anywhere in the window. Returns whether some are being dragged over it. */
export function useFileDrop(): boolean {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(event.type === 'dragover');
      if (event.type === 'drop') void attachFiles([...event.dataTransfer.files]);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return isOver;
}
