import { changeDraft, EMPTY_PROMPT, useDrafts } from '#renderer/store/drafts.ts';
import { PromptFiles } from '#renderer/ui/PromptFiles.tsx';

export function DraftFiles({ draftId }: { draftId: string }) {
  const images = useDrafts((drafts) => (drafts[draftId] ?? EMPTY_PROMPT).images);
  const attachments = useDrafts((drafts) => (drafts[draftId] ?? EMPTY_PROMPT).attachments);
  return <PromptFiles images={images} attachments={attachments} onChange={(rest) => changeDraft(draftId, rest)} />;
}
