import { FolderOpen } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useConfigList } from '#renderer/store/config.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useLayout } from '#renderer/store/layout.ts';
import { showSetting } from '#renderer/store/settings-target.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Field } from '#renderer/ui/Field.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { ConfigStatus, RuleDraft, RuleEntry, Scope } from '#shared/config.ts';
import { messageOf } from '#shared/text.ts';
import { RuleWarning } from './RuleRow.tsx';
import { fileLabel, homePath, SCOPES } from './wording.ts';

const KINDS: { value: RuleDraft['kind']; label: string }[] = [
  { value: 'path', label: 'A tool in a folder' },
  { value: 'command', label: 'A command' },
  { value: 'host', label: 'Fetching from a host' },
  { value: 'tool', label: 'A tool anywhere' },
  { value: 'connect', label: 'Connecting from the sandbox' },
  { value: 'writable', label: 'Writing from the sandbox' },
];
const DENIABLE = ['path', 'command', 'host'];

const TEXT_FIELDS = {
  path: { label: 'Folder or file', placeholder: '~/code/shop/src', hint: 'It covers everything under it.' },
  command: { label: 'Command', placeholder: 'npm test *', hint: 'A last `*` stands for any further arguments.' },
  host: { label: 'Host', placeholder: 'docs.rs', hint: 'The host name alone, without a path.' },
  connect: {
    label: 'Host',
    placeholder: 'api.example.com',
    hint: 'Also `*.example.com`, or `localhost:5432` for a server of yours.',
  },
  writable: { label: 'Folder', placeholder: '~/code/shared', hint: 'It covers everything under it.' },
};

function pathHint({ tool, text }: RuleDraft, resolved: string, scope: Scope, status: ConfigStatus): string {
  const covers = tool === 'bash' ? 'Covers any command that starts in' : 'Covers everything in';
  const isRelative = !/^([~/\\]|\$\{?HOME|\w:)/.test(text.trim());
  const note = scope === 'user' && isRelative ? ' A relative path in your settings applies in every project.' : '';
  return `${covers} \`${homePath(resolved, status)}\`.${note}`;
}

interface RuleDialogProps {
  effect: RuleDraft['effect'];
  /** Absent for a new rule. */
  rule?: RuleEntry;
  /** What a new rule starts as. */
  kind?: RuleDraft['kind'];
  status: ConfigStatus;
  onClose: () => void;
}

export function RuleDialog({ effect, rule, kind: firstKind = 'path', status, onClose }: RuleDialogProps) {
  const [kind, setKind] = useState(rule?.kind ?? firstKind);
  const [tool, setTool] = useState(rule?.tool || (effect === 'allow' ? 'edit' : '*'));
  const [text, setText] = useState(rule?.text ?? '');
  const [scope, setScope] = useState(rule?.origin.scope ?? 'user');
  const [preview, setPreview] = useState<Pick<RuleEntry, 'resolved' | 'warning'>>({});
  const [error, setError] = useState<string>();
  const { list: tools = [] } = useConfigList('config.tools');
  const fail = (cause: unknown) => setError(messageOf(cause));

  const takesTool = kind === 'path' || kind === 'tool';
  const draft: RuleDraft = { effect, kind, tool: takesTool ? tool : '', text: kind === 'tool' ? '' : text };
  const isComplete = kind === 'tool' || text.trim() !== '';
  useEffect(() => {
    let isCurrent = true;
    invoke('config.previewRule', { draft: { effect, kind, tool, text }, scope }).then(
      (answer) => isCurrent && setPreview(answer),
      // A half-typed rule is often invalid. Its error is shown only when the user saves it.
      () => isCurrent && setPreview({}),
    );
    return () => {
      isCurrent = false;
    };
  }, [effect, kind, tool, text, scope]);

  const finish = (id: string) => {
    onClose();
    // The row that opened this dialog is gone, so the focus has nothing to return to.
    if (rule) showSetting(useLayout.getState().settingsPage ?? 'permissions', id);
  };
  const save = () => {
    if (isComplete) invoke('config.saveRule', { draft, scope, replaces: rule?.id }).then(finish, fail);
  };
  const browse = () => void invoke('config.pickFolder', { scope }).then((folder) => folder && setText(folder), fail);

  const toolOptions = [...new Set(['*', ...tools.map(({ name }) => name), tool])].map((value) => ({
    value,
    label: value === '*' ? 'Any tool' : value === 'edit' ? 'edit and multiedit' : value,
  }));
  const field = kind === 'tool' ? undefined : TEXT_FIELDS[kind];
  const takesPath = kind === 'path' || kind === 'writable';
  const resolved = isComplete && takesPath && preview.resolved;
  const file = rule?.origin.scope === scope ? rule.origin.file : status.files[scope];
  return (
    <Dialog
      title={`${rule ? 'Edit' : 'Add'} ${effect === 'allow' ? 'an allow' : 'a deny'} rule`}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={!isComplete} onClick={save}>
            Save
          </Button>
        </>
      }
    >
      <div className="rule-fields">
        <Field label="Applies to">
          <Select
            label="Applies to"
            value={kind}
            options={KINDS.filter(({ value }) => effect === 'allow' || DENIABLE.includes(value))}
            onChange={setKind}
          />
        </Field>
        {takesTool && (
          <Field label="Tool">
            <Select label="Tool" value={tool} options={toolOptions} onChange={setTool} />
          </Field>
        )}
      </div>
      {field && (
        <Field label={field.label} hint={resolved ? pathHint(draft, resolved, scope, status) : field.hint}>
          <span className="rule-text">
            <TextField
              mono
              spellCheck={false}
              label={field.label}
              placeholder={field.placeholder}
              value={text}
              onChange={setText}
              onEnter={save}
            />
            {takesPath && (
              <Button icon={FolderOpen} onClick={browse}>
                Choose…
              </Button>
            )}
          </span>
        </Field>
      )}
      <Field label="Save in" hint={`\`${fileLabel(file, status)}\``}>
        <Select label="Save in" value={scope} options={SCOPES} onChange={setScope} />
      </Field>
      {isComplete && preview.warning && (
        <output>
          <RuleWarning text={preview.warning} />
        </output>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
    </Dialog>
  );
}
