import { Pencil } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { usePermissions } from '#renderer/store/permissions.ts';
import { useSettingsTarget, useTargetProps } from '#renderer/store/settings-target.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { RemoveRowButton, SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { GrantEntry } from '#shared/api/permissions.ts';
import { isGrantId, type RuleSubject } from '#shared/permissions.ts';
import { messageOf } from '#shared/text.ts';
import './permissions.css';

function textOf(subject: RuleSubject): string {
  if (subject.kind === 'command') return subject.pattern;
  if (subject.kind === 'group') return '';
  if ('host' in subject) return subject.host;
  return 'path' in subject ? subject.path : subject.tool;
}

function lifetimeOf({ origin, chatTitle }: GrantEntry): string {
  if (origin.kind !== 'grant' || !origin.chatId) return 'Always, in this project';
  return chatTitle ? `Only in the chat “${chatTitle}”` : 'Only in one chat';
}

function GrantEditor({ grant, onDone }: { grant: GrantEntry; onDone: () => void }) {
  const [text, setText] = useState(textOf(grant.subject));
  const [error, setError] = useState<string>();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), []);
  const save = () =>
    void invoke('permissions.changeGrant', { id: grant.id, text }).then(onDone, (fault: unknown) =>
      setError(messageOf(fault)),
    );
  return (
    <div className="grant-editor">
      <div className="permission-form">
        <TextField
          ref={field}
          label="What the grant covers"
          mono
          value={text}
          onChange={setText}
          onEnter={save}
          onEscape={onDone}
        />
        <Button onClick={onDone}>Cancel</Button>
        <Button variant="primary" onClick={save}>
          Save
        </Button>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
    </div>
  );
}

function GrantRow({ grant }: { grant: GrantEntry }) {
  const [isEditing, setEditing] = useState(false);
  const row = useTargetProps(grant.id);
  const name = grant.scope.replaceAll('`', '');
  const stopEditing = () => {
    setEditing(false);
    row.ref.current?.focus();
  };
  const revoke = () => void invoke('permissions.revokeGrant', { id: grant.id }).catch(toastError);
  return (
    <div className="settings-row" {...row}>
      {isEditing ? (
        <GrantEditor grant={grant} onDone={stopEditing} />
      ) : (
        <>
          <div className="settings-row-text">
            <CodeText text={grant.scope} />
            <div className="settings-row-description">{lifetimeOf(grant)}</div>
            {grant.warning && (
              <div className="grant-warning">
                <CodeText text={`Never applies. ${grant.warning}`} />
              </div>
            )}
          </div>
          <div className="settings-row-controls">
            {grant.subject.kind !== 'group' && (
              <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => setEditing(true)} />
            )}
            <RemoveRowButton label={`Revoke ${name}`} onRemove={revoke} />
          </div>
        </>
      )}
    </div>
  );
}

export function GrantSettings() {
  const { value: grants, error } = usePermissions('permissions.grants');
  const target = useSettingsTarget((state) => state.id);
  return (
    <SettingsSection
      title="Remembered grants"
      description="What you allowed with Allow all. Lathe keeps these itself, outside the project."
    >
      {error && <Notice tone="danger">{error}</Notice>}
      {target && isGrantId(target) && grants?.every(({ id }) => id !== target) && (
        <Notice>That grant has been revoked.</Notice>
      )}
      {grants?.map((grant) => (
        <GrantRow key={grant.id} grant={grant} />
      ))}
      {grants?.length === 0 && <SettingsRow label={<span className="faint">None yet.</span>} />}
    </SettingsSection>
  );
}
