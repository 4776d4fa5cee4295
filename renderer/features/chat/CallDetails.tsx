import { ShieldCheck, ShieldX } from 'lucide-react';
import { LinkedText } from '#renderer/editor/FileLinks.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { PromptFiles } from '#renderer/ui/PromptFiles.tsx';
import type { JobSummary } from '#shared/api/shell.ts';
import type { CallItem } from '#shared/chat.ts';
import { hasCommandOutput, withoutStatus } from '#shared/command-call.ts';
import { cutMiddle } from '#shared/text.ts';
import type { TranscriptParts } from './parts.ts';
import { Checklist } from './Todos.tsx';

const SHOWN_CHARACTERS = 40_000;

interface OutputProps {
  text: string;
  /** Only `prose` and a `title` wrap. The others have columns, and scroll sideways. */
  kind: 'title' | 'prose' | 'listing' | 'terminal';
}

function Output({ text, kind }: OutputProps) {
  return (
    <div className="call-output" data-kind={kind}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
      <div tabIndex={0}>
        <pre data-findable={kind === 'title' || kind === 'terminal' || undefined}>
          <LinkedText text={cutMiddle(text.trimEnd(), SHOWN_CHARACTERS)} />
        </pre>
      </div>
      <div className="row-actions">
        <CopyButton text={text} />
      </div>
    </div>
  );
}

function whoDecided({ state, verdict, result }: CallItem): string {
  if (verdict?.outcome === 'allow') return 'Allowed.';
  if (verdict?.outcome === 'refuse') return 'Refused.';
  if (state === 'denied') return 'Lathe asked, and was denied.';
  const hasRun = state === 'running' || state === 'done' || result?.metadata.shellId !== undefined;
  return hasRun ? 'You allowed this.' : 'Lathe asked first.';
}

function Result({ item, content }: { item: CallItem; content: string }) {
  const printed = hasCommandOutput(item) ? withoutStatus(content) : content;
  if (printed !== content) return <Output text={printed} kind="terminal" />;
  const isListing = item.state === 'done' && (item.look?.kind === 'read' || item.look?.kind === 'search');
  return <Output text={content} kind={isListing ? 'listing' : 'prose'} />;
}

/** The reason names the parts of a command that it is about. The whole command is in sight already. */
function reasonOf({ look, title, verdict }: CallItem): string {
  const reason = verdict?.reason ?? '';
  if (look?.kind !== 'command') return reason;
  const quoted = `\`${title.trim()}\``;
  return reason
    .replace(`It runs ${quoted}.`, '')
    .replaceAll(quoted, 'this command')
    .replace(/(?<=^|\. )this command/g, 'This command');
}

interface CallDetailsProps {
  item: CallItem;
  job?: JobSummary;
  showsTitle: boolean;
  parts: TranscriptParts;
}

export function CallDetails({ item, job, showsTitle, parts }: CallDetailsProps) {
  const { look, title, state, verdict, result } = item;
  if (result?.metadata.todos) return <Checklist className="call-details" todos={result.metadata.todos} />;
  const showsArguments = look?.kind !== 'command' && (look?.kind === 'mcp' || state === 'failed' || !result);
  // A job keeps its terminal, since the result holds only the start of what it prints.
  const showsTerminal = job && (!result || job.inBackground);
  return (
    <div className="call-details">
      {showsArguments ? (
        <Output text={item.arguments} kind="prose" />
      ) : (
        showsTitle && <Output text={title} kind="title" />
      )}
      {showsTerminal ? (
        <parts.CommandTerminal shellId={job.id} />
      ) : (
        result?.content && <Result item={item} content={result.content} />
      )}
      {result?.images && <PromptFiles images={result.images} attachments={[]} />}
      {verdict && (
        <p className="call-verdict">
          {state === 'denied' ? <ShieldX size={12} /> : <ShieldCheck size={12} />}
          <span>
            {whoDecided(item)} <CodeText text={reasonOf(item)} />
          </span>
        </p>
      )}
    </div>
  );
}
