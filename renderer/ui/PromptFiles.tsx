import { FileText, X } from 'lucide-react';
import type { Prompt } from '#shared/chat.ts';
import { IconButton } from './Button.tsx';
import { FilePath } from './FilePath.tsx';
import './prompt-files.css';

type Files = Pick<Prompt, 'images' | 'attachments'>;

/** The images and files of a message. With `onChange`, each can be removed. */
export function PromptFiles({ images, attachments, onChange }: Files & { onChange?: (rest: Partial<Files>) => void }) {
  if (images.length + attachments.length === 0) return null;
  const remover = (name: string, rest: Partial<Files>) =>
    onChange && (
      <IconButton singleClick size="small" icon={X} label={`Remove ${name}`} onClick={() => onChange(rest)} />
    );
  return (
    <ul className="prompt-files" aria-label="Attachments">
      {images.map(({ mediaType, base64 }, index) => (
        <li key={index}>
          <img src={`data:${mediaType};base64,${base64}`} alt={`Attachment ${index + 1}`} />
          {remover(`image ${index + 1}`, { images: images.toSpliced(index, 1) })}
        </li>
      ))}
      {attachments.map(({ name }, index) => (
        <li key={index} className="prompt-file">
          <FileText size={12} />
          <FilePath path={name} />
          {remover(name, { attachments: attachments.toSpliced(index, 1) })}
        </li>
      ))}
    </ul>
  );
}
