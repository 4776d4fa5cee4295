import { ScrollText } from 'lucide-react';
import { useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { usePermissions } from '#renderer/store/permissions.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { SettingsSection } from '#renderer/ui/Settings.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { Tone } from '#renderer/ui/theme.ts';
import type { ActivityEntry, Verdict } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { countOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import { RuleLink } from './RuleLink.tsx';
import './permissions.css';

const PAGE_SIZE = 100;

const FILTERS = [
  { value: 'all', label: 'All calls' },
  { value: 'allow', label: 'Ran unasked' },
  { value: 'ask', label: 'Asked' },
  { value: 'refuse', label: 'Refused' },
] as const;

const DECIDERS: Record<Verdict['basis'] | NonNullable<ActivityEntry['answer']>, [string, Tone]> = {
  harmless: ['Harmless', 'neutral'],
  'allow-rule': ['Allowed by rule', 'success'],
  mode: ['Allowed by mode', 'success'],
  yolo: ['Waived', 'warning'],
  hook: ['Allowed by hook', 'success'],
  allowed: ['You allowed', 'success'],
  denied: ['You denied', 'danger'],
  unanswered: ['Unanswered', 'warning'],
  default: ['Asked', 'warning'],
  protected: ['Asked', 'warning'],
  'deny-rule': ['Denied by rule', 'danger'],
  ban: ['Banned', 'danger'],
  disabled: ['Disabled', 'danger'],
};

function deciderOf({ verdict: { outcome, basis }, answer }: ActivityEntry): [string, Tone] {
  if (basis === 'hook' && outcome === 'refuse') return ['Denied by hook', 'danger'];
  const [label, tone] = DECIDERS[answer ?? basis];
  return outcome === 'refuse' && tone !== 'danger' ? ['Refused', 'danger'] : [label, tone];
}

function Entry({ entry, today }: { entry: ActivityEntry; today: string }) {
  const [label, tone] = deciderOf(entry);
  const at = new Date(entry.at);
  const isToday = at.toDateString() === today;
  return (
    <li className="activity-entry">
      <span>
        <Badge tone={tone}>{label}</Badge>
      </span>
      <div className="activity-text">
        <p className="truncate" title={entry.title}>
          {entry.tool} <span className="mono muted">{visible(entry.title)}</span>
        </p>
        <p className="settings-row-description">
          {entry.folder && (
            <CodeText
              text={entry.folder === '.' ? 'In the project folder. ' : `In ${code(visible(entry.folder), 200)}. `}
            />
          )}
          <CodeText text={entry.verdict.reason} />
        </p>
      </div>
      <RuleLink verdict={entry.verdict} tool={entry.tool} />
      <time className="settings-row-description" dateTime={at.toISOString()} title={at.toLocaleString()}>
        {at.toLocaleString(undefined, isToday ? { timeStyle: 'short' } : { month: 'short', day: 'numeric' })}
      </time>
    </li>
  );
}

export function ActivitySettings() {
  const { value: entries, error } = usePermissions('permissions.activity');
  const [filter, setFilter] = useState<(typeof FILTERS)[number]['value']>('all');
  const [query, setQuery] = useState('');
  const [today] = useState(() => new Date().toDateString());
  const [limit, setLimit] = useState(PAGE_SIZE);
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!entries) return <Loading />;
  if (entries.length === 0) {
    return (
      <EmptyState
        icon={ScrollText}
        title="No activity yet"
        description="Each call appears here, with the rule or the person that decided it."
      />
    );
  }

  const words = query.trim().toLowerCase();
  const matching = entries.filter(
    ({ tool, title, verdict }) =>
      (filter === 'all' || verdict.outcome === filter) &&
      `${tool} ${title} ${verdict.reason}`.toLowerCase().includes(words),
  );
  const clear = <Button onClick={() => void invoke('permissions.clearActivity').catch(toastError)}>Clear log</Button>;
  return (
    <SettingsSection
      title="Recent calls"
      description={`${countOf(entries.length, 'call')} in this project, the newest first.`}
      actions={clear}
    >
      <div className="permission-form">
        <TextField label="Search the log" placeholder="Search" value={query} onChange={setQuery} />
        <Select label="Calls to show" value={filter} options={FILTERS} onChange={setFilter} />
      </div>
      {matching.length === 0 ? (
        <p className="faint">No call matches.</p>
      ) : (
        <ul className="activity-list">
          {matching.slice(0, limit).map((entry) => (
            <Entry key={entry.id} entry={entry} today={today} />
          ))}
        </ul>
      )}
      {matching.length > limit && <Button onClick={() => setLimit(limit + PAGE_SIZE)}>Show older calls</Button>}
    </SettingsSection>
  );
}
