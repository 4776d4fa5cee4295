import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useConfigList, useConfigStatus } from '#renderer/store/config.ts';
import { clearSettingsTarget, useSettingsTarget } from '#renderer/store/settings-target.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import type { RuleDraft, RuleEntry } from '#shared/config.ts';
import { FileProblems } from './FileProblems.tsx';
import { removeRule } from './remove-rule.ts';
import { RuleDialog } from './RuleDialog.tsx';
import { RuleRow } from './RuleRow.tsx';

const SECTIONS = [
  {
    effect: 'allow',
    title: 'Allow rules',
    description: 'These run without asking. Bans, deny rules and protected files still come first.',
    empty: 'None yet. Lathe asks before each edit, and each command that is not read-only.',
  },
  {
    effect: 'deny',
    title: 'Deny rules',
    description: 'These are refused without asking, in every mode.',
    empty: 'None yet.',
  },
] as const;

export function RuleSettings() {
  const status = useConfigStatus();
  const targetRule = useSettingsTarget(({ id }) => (id?.startsWith('file:') ? id : undefined));
  const { list: rules, error } = useConfigList('config.rules');
  const [editing, setEditing] = useState<{ effect: RuleDraft['effect']; rule?: RuleEntry }>();
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!status || !rules) return <Loading />;

  const edit = (next: typeof editing) => {
    clearSettingsTarget();
    setEditing(next);
  };
  return (
    <>
      <FileProblems status={status} />
      {targetRule && !rules.some(({ id }) => id === targetRule) && (
        <Notice>That rule has since been changed or removed.</Notice>
      )}
      {SECTIONS.map(({ effect, title, description, empty }) => {
        const own = rules.filter((rule) => rule.effect === effect);
        const add = (
          <Button icon={Plus} aria-label={`Add ${effect} rule`} onClick={() => edit({ effect })}>
            Add
          </Button>
        );
        return (
          <SettingsSection key={effect} title={title} description={description} actions={add}>
            {own.map((rule) => (
              <RuleRow
                key={rule.id}
                rule={rule}
                status={status}
                onEdit={() => edit({ effect, rule })}
                onRemove={() => removeRule(rule)}
              />
            ))}
            {own.length === 0 && <SettingsRow label={<span className="faint">{empty}</span>} />}
          </SettingsSection>
        );
      })}
      {editing && <RuleDialog {...editing} status={status} onClose={() => setEditing(undefined)} />}
    </>
  );
}
