import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useConfigList, useConfigStatus } from '#renderer/store/config.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { usePermissions } from '#renderer/store/permissions.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { Switch } from '#renderer/ui/Switch.tsx';
import type { RuleEntry } from '#shared/config.ts';
import { REGISTRIES } from '#shared/permissions.ts';
import { visible } from '#shared/visible.ts';
import { removeRule } from './remove-rule.ts';
import { RuleDialog } from './RuleDialog.tsx';
import { RuleRow } from './RuleRow.tsx';

type Kind = 'connect' | 'writable';

const allowHost = (text: string) =>
  void invoke('config.saveRule', { draft: { effect: 'allow', kind: 'connect', tool: '', text }, scope: 'user' }).catch(
    toastError,
  );

function RefusedHosts() {
  const { value: hosts = [] } = usePermissions('permissions.refusedHosts');
  if (hosts.length === 0) return null;
  return (
    <SettingsSection title="Refused lately" description="Allowing one adds it to your settings, for every project.">
      {hosts.map((host) => (
        <SettingsRow key={host} label={<code className="inline-code">{visible(host)}</code>}>
          <Button size="small" aria-label={`Allow ${host}`} onClick={() => allowHost(host)}>
            Allow
          </Button>
        </SettingsRow>
      ))}
    </SettingsSection>
  );
}

function RegistriesRow({ rules }: { rules: RuleEntry[] }) {
  const change = (isOn: boolean) => (isOn ? allowHost(REGISTRIES) : rules.forEach((rule) => removeRule(rule)));
  return (
    <SettingsRow
      label="Package registries"
      description="npm, PyPI, Go, crates.io, Maven and the like, and the mirrors that your settings name."
    >
      <Switch label="Package registries" checked={rules.length > 0} onChange={change} />
    </SettingsRow>
  );
}

export function SandboxSettings() {
  const status = useConfigStatus();
  const { value: sandbox } = usePermissions('permissions.sandbox');
  const { list: rules, error } = useConfigList('config.rules');
  const [editing, setEditing] = useState<{ kind: Kind; rule?: RuleEntry }>();
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!status || !rules || !sandbox) return <Loading />;

  const registries = rules.filter(
    ({ kind, text, waitsForTrust }) => kind === 'connect' && text === REGISTRIES && !waitsForTrust,
  );
  const rows = (kind: Kind) =>
    rules
      .filter((rule) => rule.kind === kind && !registries.includes(rule))
      .map((rule) => (
        <RuleRow
          key={rule.id}
          rule={rule}
          status={status}
          onEdit={() => setEditing({ kind, rule })}
          onRemove={() => removeRule(rule)}
        />
      ));
  const add = (kind: Kind, label: string) => (
    <Button icon={Plus} aria-label={label} onClick={() => setEditing({ kind })}>
      Add
    </Button>
  );
  return (
    <>
      {!sandbox.available && (
        <Notice tone="warning">There is no sandbox, so commands ask instead. {sandbox.detail}</Notice>
      )}
      <RefusedHosts />
      <SettingsSection
        title="Hosts"
        description="Commands in the sandbox connect to these without asking. Any other host asks at the moment of connecting."
        actions={add('connect', 'Add a host')}
      >
        <RegistriesRow rules={registries} />
        {rows('connect')}
      </SettingsSection>
      <SettingsSection
        title="Writable folders"
        description="Commands in the sandbox change these without asking. Rewind does not cover them."
        actions={add('writable', 'Add a writable folder')}
      >
        <SettingsRow
          label="The project"
          description="Also the chat's own `/tmp`, and its own copy of your build caches."
        />
        {rows('writable')}
      </SettingsSection>
      {editing && <RuleDialog effect="allow" {...editing} status={status} onClose={() => setEditing(undefined)} />}
    </>
  );
}
