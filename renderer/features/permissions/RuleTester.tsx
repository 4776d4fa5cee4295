import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { usePermissionChanges } from '#renderer/store/permissions.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { SettingsSection } from '#renderer/ui/Settings.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { Trial, TrialResult } from '#shared/api/permissions.ts';
import type { Mode, Span } from '#shared/permissions.ts';
import { messageOf } from '#shared/text.ts';
import { RuleLink } from './RuleLink.tsx';
import './permissions.css';

const PAUSE_MS = 200;

const TOOLS = [
  { value: 'bash', label: 'Run', example: 'git status && npm test' },
  { value: 'view', label: 'Read', example: '../other/README.md' },
  { value: 'edit', label: 'Edit', example: 'src/index.ts' },
  { value: 'write', label: 'Write', example: 'generated/api.ts' },
  { value: 'fetch', label: 'Fetch', example: 'https://example.com/docs' },
] as const;

const MODES = [
  { value: 'ask', label: 'in Ask' },
  { value: 'plan', label: 'in Plan' },
  { value: 'accept-edits', label: 'in Accept edits' },
  { value: 'sandboxed-auto', label: 'in Sandboxed auto' },
] as const;

const OUTCOMES = {
  allow: { tone: 'success', label: 'Runs unasked' },
  ask: { tone: 'warning', label: 'Asks first' },
  refuse: { tone: 'danger', label: 'Refused' },
} as const;

const Marked = ({ text, marks }: { text: string; marks: Span[] }) => (
  <p className="mono tester-command">
    {marks.map(({ start, end }, index) => (
      <span key={start}>
        {text.slice(marks[index - 1]?.end ?? 0, start)}
        <mark>{text.slice(start, end)}</mark>
      </span>
    ))}
    {text.slice(marks.at(-1)?.end)}
  </p>
);

function Outcome({ trial, result }: { trial: Trial; result: TrialResult }) {
  const { tone, label } = OUTCOMES[result.outcome];
  return (
    <div className="tester-result" data-tone={tone}>
      <div className="tester-verdict">
        <Badge tone={tone}>{label}</Badge>
        <p>
          <CodeText text={result.reason} />
        </p>
        <RuleLink verdict={result} tool={trial.tool} />
      </div>
      {result.marks.length > 0 && <Marked text={trial.text} marks={result.marks} />}
    </div>
  );
}

export function RuleTester() {
  const [trial, setTrial] = useState<Trial & { mode: Mode }>({ tool: 'bash', text: '', mode: 'ask' });
  const [answer, setAnswer] = useState<{ trial: Trial; result?: TrialResult; error?: string }>();
  const changes = usePermissionChanges();
  const isEmpty = !trial.text.trim();
  useEffect(() => {
    if (isEmpty) return;
    let isCurrent = true;
    const timer = setTimeout(() => {
      invoke('permissions.try', trial).then(
        (result) => isCurrent && setAnswer({ trial, result }),
        (error: unknown) => isCurrent && setAnswer({ trial, error: messageOf(error) }),
      );
    }, PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [trial, isEmpty, changes]);

  const change = (part: Partial<Trial>) => {
    if (isEmpty) setAnswer(undefined);
    setTrial({ ...trial, ...part });
  };
  return (
    <SettingsSection title="Try a call" description="See what a new chat would get, and why. Nothing is changed.">
      <div className="permission-form">
        <Select label="Kind of call" value={trial.tool} options={TOOLS} onChange={(tool) => change({ tool })} />
        <TextField
          label="Command, path or URL to try"
          mono
          spellCheck={false}
          placeholder={TOOLS.find(({ value }) => value === trial.tool)?.example}
          value={trial.text}
          onChange={(text) => change({ text })}
        />
        <Select label="Mode to try" value={trial.mode} options={MODES} onChange={(mode) => change({ mode })} />
      </div>
      <div aria-live="polite" className="tester-answer">
        {!isEmpty && answer?.result && <Outcome trial={answer.trial} result={answer.result} />}
        {!isEmpty && answer?.error && <Notice tone="danger">{answer.error}</Notice>}
      </div>
    </SettingsSection>
  );
}
