import { useState } from 'react';
import { useConfigList, useConfigStatus } from '#renderer/store/config.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useTargetProps } from '#renderer/store/settings-target.ts';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { Switch } from '#renderer/ui/Switch.tsx';
import type { ConfigStatus, Scope, ToolEntry } from '#shared/config.ts';
import { ellipsize } from '#shared/text.ts';
import { FileProblems } from './FileProblems.tsx';
import { RuleWarning } from './RuleRow.tsx';
import { fileLabel, SCOPES } from './wording.ts';

const firstSentence = (text: string) => ellipsize(text.trim().split(/(?<=\.)\s|\n/, 1)[0] ?? '', 160);

function ToolRow({ tool, scope, status }: { tool: ToolEntry; scope: Scope; status: ConfigStatus }) {
  const { name, description, isOff, disabledBy, warning } = tool;
  const followsAnother = isOff && disabledBy.length === 0 && !name.startsWith('mcp_');
  const row = useTargetProps(name.toLowerCase());
  const files = disabledBy.map(({ file }) => fileLabel(file, status)).join(' and ');
  return (
    <SettingsRow
      label={<span className="mono">{name}</span>}
      description={
        <>
          {followsAnother && warning ? (
            <CodeText text={warning} />
          ) : files ? (
            `Switched off in ${files}`
          ) : (
            firstSentence(description)
          )}
          {warning && !followsAnother && <RuleWarning text={warning} />}
        </>
      }
      {...row}
    >
      <Switch
        label={name}
        checked={!isOff}
        disabled={followsAnother}
        onChange={(enabled) => void invoke('config.switchTool', { name, enabled, scope }).catch(toastError)}
      />
    </SettingsRow>
  );
}

export function ToolSettings() {
  const status = useConfigStatus();
  const { list: tools, error } = useConfigList('config.tools');
  const [scope, setScope] = useState<Scope>('user');
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!status || !tools) return <Loading />;

  const rows = (list: ToolEntry[] = []) =>
    list.map((tool) => <ToolRow key={tool.name} tool={tool} scope={scope} status={status} />);
  const { own, mcp } = Object.groupBy(tools, ({ name }) => (name.startsWith('mcp_') ? 'mcp' : 'own'));
  return (
    <>
      <SettingsSection
        title="Built-in tools"
        description="A tool that is off is neither offered to the model nor run."
        actions={
          <div className="config-scope muted">
            Save in
            <Select label="Save in" value={scope} options={SCOPES} onChange={setScope} />
          </div>
        }
      >
        <FileProblems status={status} />
        {rows(own)}
      </SettingsSection>
      {mcp && <SettingsSection title="Tools from MCP servers">{rows(mcp)}</SettingsSection>}
    </>
  );
}
