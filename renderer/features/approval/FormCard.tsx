import { MessageCircleQuestionMark, Plug } from 'lucide-react';
import { useId, useRef, useState } from 'react';
import { ANSWER_KEYS, useAnswerGuard } from '#renderer/store/answer-guard.ts';
import { useChats } from '#renderer/store/chats.ts';
import { focusComposer } from '#renderer/store/drafts.ts';
import { sendReply, setEntries, useEntries } from '#renderer/store/forms.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { type Entry, valuesOf } from '#shared/form-entries.ts';
import { faultIn, type Form, type FormReply, valueOf } from '#shared/form.ts';
import { visible, visibleLines } from '#shared/visible.ts';
import { FormQuestion } from './FormQuestion.tsx';
import './approval.css';
import './form.css';

const UNANSWERED = 'Not answered yet.';

function wordsFor({ server, title, fields, url }: Form) {
  if (!server) {
    const heading = title || (fields.length > 1 ? `${fields.length} questions` : 'A question');
    return { heading, accept: 'Answer', decline: 'Skip' };
  }
  const decline = 'Decline';
  if (url) return { heading: `The MCP server “${server}” asks you to open a page`, accept: 'Open in browser', decline };
  return {
    heading: title ?? `The MCP server “${server}” asks`,
    accept: fields.length > 0 ? 'Send' : 'Continue',
    decline,
  };
}

/** The host stands out, since the rest of an address can pose as one. */
function Address({ url }: { url: string }) {
  const { protocol, username, password, host, pathname, search, hash } = new URL(url);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
    <p className="approval-box mono form-address" tabIndex={0}>
      {`${protocol}//${username}${password && `:${password}`}${username || password ? '@' : ''}`}
      <strong>{host}</strong>
      {pathname + search + hash}
    </p>
  );
}

/** The model's questions, or an MCP server's request for input. Like an approval, it never takes the focus. */
export function FormCard({ chatId, form }: { chatId: string; form: Form }) {
  const { server, message, fields, url } = form;
  const card = useRef<HTMLElement>(null);
  const labelId = useId();
  const entries = useEntries(form);
  const [showsFaults, setShowsFaults] = useState(false);
  const waiting = useChats(({ current }) => (current?.status.forms.length ?? 1) - 1);

  const faultsOf = (given: Entry[]) => {
    const values = valuesOf(fields, given);
    return fields.map((field) => {
      const value = valueOf(values, field);
      return !server && value === undefined ? UNANSWERED : faultIn(field, value);
    });
  };
  function goTo(index: number): void {
    const question = document.querySelectorAll('#approval fieldset')[index];
    const control = question?.querySelector<HTMLElement>(':checked') ?? question?.querySelector('input, textarea');
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
    question?.scrollIntoView({ block: 'nearest' });
  }
  function send(reply: FormReply): void {
    const hadFocus = document.activeElement?.closest('#approval');
    sendReply(chatId, form.id, reply).then((wasTaken) => {
      if (wasTaken && url && reply.action === 'accept') window.open(url);
      if (hadFocus) focusComposer();
    }, toastError);
  }
  function submit(given = entries): void {
    const values = valuesOf(fields, given);
    const faulty = faultsOf(given).findIndex(Boolean);
    setShowsFaults(true);
    // The model's questions may be left out, but one below the fold should not be so by oversight.
    const isMeant = !server && showsFaults && Object.keys(values).length > 0;
    if (faulty >= 0 && !isMeant) goTo(faulty);
    else send({ action: 'accept', values });
  }
  const decline = () => send({ action: 'decline' });
  const guarded = useAnswerGuard(card, { accept: submit, decline });

  const faults = showsFaults ? faultsOf(entries) : [];
  const words = wordsFor(form);
  return (
    <section ref={card} id="approval" className="approval form" aria-labelledby={labelId}>
      <div className="approval-body">
        <header>
          {server ? <Plug /> : <MessageCircleQuestionMark />}
          <h2 id={labelId} aria-live="polite">
            {visible(words.heading)}
          </h2>
          {waiting > 0 && <Badge>{waiting} more</Badge>}
        </header>
        {message && <p className="form-message">{visibleLines(message)}</p>}
        {url && <Address url={url} />}
        {entries.map((entry, index) => (
          <FormQuestion
            key={index}
            field={fields[index]!}
            entry={entry}
            fault={faults[index]}
            onChange={(changed) => setEntries(chatId, form, entries.with(index, changed))}
            onDone={(changed) => {
              const given = entries.with(index, changed);
              setEntries(chatId, form, given);
              if (index < fields.length - 1) goTo(index + 1);
              else submit(given);
            }}
          />
        ))}
      </div>
      <div className="approval-actions">
        <Button variant="primary" shortcut={ANSWER_KEYS.accept} {...guarded(submit)}>
          {words.accept}
        </Button>
        <Button shortcut={ANSWER_KEYS.decline} {...guarded(decline)}>
          {words.decline}
        </Button>
        {server && fields.length > 0 && (
          <p className="approval-scope">This goes to the server. Never enter a password here.</p>
        )}
      </div>
    </section>
  );
}
