import { Eye, FilePen, Globe, Network, Plug, SquareTerminal } from 'lucide-react';
import { useEffect, useId, useRef, useState } from 'react';
import { ANSWER_KEYS, useAnswerGuard } from '#renderer/store/answer-guard.ts';
import { sendAnswer } from '#renderer/store/answers.ts';
import { useChats } from '#renderer/store/chats.ts';
import { focusComposer } from '#renderer/store/drafts.ts';
import { toastError } from '#renderer/store/layout.ts';
import { changeReview, choiceOf, conflictIn, type ReviewState, useReview } from '#renderer/store/review-choices.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { Answer, Approval, ApprovalSubject } from '#shared/approval.ts';
import { countOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import { AllowAll, type Grant } from './AllowAll.tsx';
import { CommitPreview } from './CommitPreview.tsx';
import { FilesSubject } from './FilesSubject.tsx';
import { Subject } from './Subject.tsx';
import { UseSandbox } from './UseSandbox.tsx';
import './approval.css';

const ICONS = { command: SquareTerminal, files: FilePen, read: Eye, fetch: Globe, connect: Network, mcp: Plug };

function headingOf(subject: ApprovalSubject, review: ReviewState): string {
  switch (subject.kind) {
    case 'command':
      return subject.description.trim() || 'Run a command';
    case 'files': {
      const { files } = subject;
      const kept = files.filter(({ path }) => choiceOf(review, path).keep).length;
      const count = `${kept < files.length ? `${kept} of ` : ''}${countOf(files.length, 'file')}`;
      if (files.every(({ status }) => status === 'deleted')) return `Delete ${count}`;
      return files.length === 1 && files[0]?.status === 'added' ? 'Create a file' : `Change ${count}`;
    }
    case 'read':
      return `Read ${subject.paths.length === 1 ? 'this path' : 'these paths'}`;
    case 'fetch':
      return subject.method ? `Send a ${subject.method} request` : 'Fetch a web address';
    case 'connect':
      return `Connect to ${subject.host}${subject.port === 443 ? '' : `:${subject.port}`}`;
    case 'mcp':
      return `Use ${subject.tool} of ${subject.server}`;
  }
}

/** One question. It never takes the focus, so no key that was meant for something else can answer it. */
export function ApprovalCard({ chatId, approval }: { chatId: string; approval: Approval }) {
  const { id, subject, reason, offers } = approval;
  const card = useRef<HTMLElement>(null);
  const labelId = useId();
  const review = useReview(id);
  const [grant, setGrant] = useState<Grant>({ offer: 0, lasts: 'chat' });
  const [sandboxLasts, setSandboxLasts] = useState<Grant['lasts']>('chat');
  const waiting = useChats(({ current }) => (current?.status.approvals.length ?? 1) - 1);

  // The store learns which chat the question is of, for when it ends unanswered.
  useEffect(() => changeReview(id, { chatId }), [id, chatId]);

  const send = (answer: Answer) => {
    const hadFocus = document.activeElement?.closest('#approval');
    sendAnswer(chatId, id, answer).then(() => hadFocus && focusComposer(), toastError);
  };
  const mayAllow = !conflictIn(review);
  const guarded = useAnswerGuard(card, {
    accept: () => mayAllow && send({ kind: 'allow' }),
    decline: () => send({ kind: 'deny' }),
  });
  const answering = (answer: Answer) => guarded(() => send(answer), answer.kind === 'deny' || mayAllow);

  const Icon = ICONS[subject.kind];
  const offer = offers[grant.offer];
  const offersSandbox = subject.kind === 'command' && subject.offersSandbox;
  return (
    <section ref={card} id="approval" className="approval" aria-labelledby={labelId}>
      <div className="approval-body">
        <header>
          <Icon />
          <h2 id={labelId} aria-live="polite">
            {visible(headingOf(subject, review))}
          </h2>
          {waiting > 0 && <Badge>{waiting} more</Badge>}
        </header>
        {subject.kind === 'files' ? (
          <FilesSubject
            chatId={chatId}
            approvalId={id}
            files={subject.files}
            onSendBack={(text) => send({ kind: 'deny', note: text })}
          />
        ) : (
          <Subject subject={subject} />
        )}
        {subject.kind === 'command' && /\bcommit\b/.test(subject.command) && (
          <CommitPreview chatId={chatId} command={subject.command} folder={subject.folder} />
        )}
        <p className="approval-reason">
          <CodeText text={visible(reason)} />
        </p>
      </div>
      <div className="approval-actions">
        <Button variant="primary" shortcut={ANSWER_KEYS.accept} {...answering({ kind: 'allow' })}>
          Allow
        </Button>
        {offer && (
          <AllowAll
            offers={offers}
            grant={grant}
            onChange={setGrant}
            aria-describedby={`${labelId}-scope`}
            {...answering({ kind: 'allow', grant })}
          />
        )}
        {offersSandbox && (
          <UseSandbox
            lasts={sandboxLasts}
            onChange={setSandboxLasts}
            aria-describedby={`${labelId}-sandbox`}
            {...answering({ kind: 'allow', grant: { offer: 'sandbox', lasts: sandboxLasts } })}
          />
        )}
        <Button shortcut={ANSWER_KEYS.decline} {...answering({ kind: 'deny' })}>
          Deny
        </Button>
        <TextField
          label="Note to the model"
          placeholder="Add a note…"
          value={review.note}
          onChange={(typed) => changeReview(id, { note: typed })}
        />
      </div>
      {offer && (
        <p id={`${labelId}-scope`} className="approval-scope">
          <CodeText
            text={`Allow all covers ${visible(offer.label)}, ${grant.lasts === 'chat' ? 'for this chat' : 'always'}.`}
          />
        </p>
      )}
      {offersSandbox && (
        <p id={`${labelId}-sandbox`} className="approval-scope">
          In the sandbox, this {sandboxLasts === 'chat' ? 'chat' : 'project'}’s commands run unasked, unless they edit
          files or need the outside.
        </p>
      )}
    </section>
  );
}
