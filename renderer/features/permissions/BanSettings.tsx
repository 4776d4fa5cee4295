import { useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { usePermissions } from '#renderer/store/permissions.ts';
import { BANS_TARGET, useTargetProps } from '#renderer/store/settings-target.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { RemoveRowButton, SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { BanList } from '#shared/api/permissions.ts';
import { patternFault } from '#shared/command-pattern.ts';
import { code } from '#shared/rule-words.ts';
import { messageOf } from '#shared/text.ts';
import './permissions.css';

const DESCRIPTION =
  "Refused in every mode, under any allow rule, and with `--yolo`. A ban reads the command's text, and cannot see inside a script.";

const BanNames = ({ bans }: Pick<BanList['groups'][number], 'bans'>) => (
  <ul className="ban-names">
    {bans.map(({ name, lifted }) => (
      <li key={name}>
        <code className="inline-code">{lifted ? <del>{name}</del> : name}</code>
        {lifted && ' lifted'}
      </li>
    ))}
  </ul>
);

function BanWarning({ pattern }: { pattern: string }) {
  const fault = patternFault(pattern);
  return (
    fault && (
      <div className="grant-warning">
        <CodeText text={`Never matches. ${fault}`} />
      </div>
    )
  );
}

function OwnBans({ added, lifted }: BanList) {
  const [draft, setDraft] = useState('');
  const [error, setError] = useState<string>();
  const set = (list: 'add' | 'lift', pattern: string, listed: boolean) =>
    void invoke('permissions.setBan', { list, pattern, listed }).then(
      () => {
        setError(undefined);
        if (listed) setDraft('');
      },
      (fault: unknown) => setError(messageOf(fault)),
    );
  const rows = (list: 'add' | 'lift', patterns: string[], what: string) =>
    patterns.map((pattern) => (
      <SettingsRow
        key={pattern}
        label={code(pattern, 300)}
        description={
          <>
            {what} in your own crush.json
            <BanWarning pattern={pattern} />
          </>
        }
      >
        <RemoveRowButton label={`Remove ${pattern}`} onRemove={() => set(list, pattern, false)} />
      </SettingsRow>
    ));
  return (
    <>
      <div className="permission-form" {...useTargetProps(BANS_TARGET)}>
        <TextField
          label="Command to ban or lift"
          mono
          placeholder="terraform destroy"
          value={draft}
          onChange={setDraft}
          onEnter={() => set('add', draft, true)}
        />
        <Button disabled={!draft.trim()} onClick={() => set('add', draft, true)}>
          Ban
        </Button>
        <Button disabled={!draft.trim()} onClick={() => set('lift', draft, true)}>
          Lift ban
        </Button>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      {rows('add', added, 'Banned')}
      {rows('lift', lifted, 'Lifted')}
    </>
  );
}

export function BanSettings() {
  const { value: bans, error } = usePermissions('permissions.bans');
  return (
    <SettingsSection title="Banned commands" description={DESCRIPTION}>
      {error && <Notice tone="danger">{error}</Notice>}
      {bans && <OwnBans {...bans} />}
      {bans?.groups.map((group) => (
        <SettingsRow key={group.title} label={group.title} description={<BanNames bans={group.bans} />} />
      ))}
    </SettingsSection>
  );
}
