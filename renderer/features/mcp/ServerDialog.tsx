import { type ComponentProps, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Field } from '#renderer/ui/Field.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { TextArea, TextField } from '#renderer/ui/TextField.tsx';
import type { Tone } from '#renderer/ui/theme.ts';
import type { McpDraft } from '#shared/api/mcp.ts';
import type { Scope } from '#shared/config.ts';
import { messageOf } from '#shared/text.ts';
import { describeState } from './describe.ts';
import { ScopeField } from './ScopeField.tsx';
import { SecretRows } from './SecretRows.tsx';
import { LogText } from './ServerDetails.tsx';

const BLANK: McpDraft = {
  name: '',
  type: 'stdio',
  commandLine: '',
  url: '',
  env: [],
  headers: [],
  timeout: '',
  clientId: '',
  clientSecret: '',
  callbackPort: '',
};

const TYPES = [
  { value: 'stdio', label: 'Program (stdio)' },
  { value: 'http', label: 'URL (HTTP)' },
  { value: 'sse', label: 'URL (SSE)' },
] as const;

type TextKey = Exclude<keyof McpDraft, 'type' | 'env' | 'headers'>;

/** Adds a server, or edits `saved`. */
export function ServerDialog({ saved, onClose }: { saved?: McpDraft; onClose: () => void }) {
  const [draft, setDraft] = useState(saved ?? BLANK);
  const [scope, setScope] = useState<Scope>('user');
  const [isTesting, setTesting] = useState(false);
  // A result is shown only until the draft changes.
  const [outcome, setOutcome] = useState<{ draft: McpDraft; tone: Tone; text: string; log?: string }>();
  const update = (changes: Partial<McpDraft>) => setDraft({ ...draft, ...changes });
  const showError = (error: unknown) => setOutcome({ draft, tone: 'danger', text: messageOf(error) });
  const save = () =>
    void (saved ? invoke('mcp.update', { shown: saved, draft }) : invoke('mcp.add', { scope, draft })).then(
      onClose,
      showError,
    );

  async function test() {
    setTesting(true);
    setOutcome(undefined);
    try {
      const { status, log } = await invoke('mcp.test', { scope: saved ? undefined : scope, draft });
      const { text, tone } = describeState(status);
      setOutcome(
        status.error ? { draft, tone, text: status.error, log } : { draft, tone, text: `Connected: ${text}.` },
      );
    } catch (error) {
      showError(error);
    }
    setTesting(false);
  }

  const field = (key: TextKey, label: string, more?: Omit<ComponentProps<'input'>, 'value' | 'onChange'>) => (
    <Field label={label}>
      <TextField
        label={label}
        spellCheck={false}
        value={draft[key]}
        onChange={(value) => update({ [key]: value })}
        onEnter={save}
        {...more}
      />
    </Field>
  );

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : 'Add an MCP server'}
      onClose={onClose}
      footer={
        <>
          {outcome?.draft === draft && (
            <div className="mcp-outcome">
              <Notice tone={outcome.tone}>{outcome.text}</Notice>
              <LogText label="Output of the test" text={outcome.log ?? ''} />
            </div>
          )}
          <Button busy={isTesting} onClick={() => void test()}>
            Test
          </Button>
          <span className="spacer" />
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" onClick={save}>
            Save
          </Button>
        </>
      }
    >
      <div className="mcp-columns">
        {!saved && field('name', 'Name', { placeholder: 'docs' })}
        <Field label="Type">
          <Select label="Type" value={draft.type} options={TYPES} onChange={(type) => update({ type })} />
        </Field>
      </div>
      {draft.type === 'stdio' ? (
        <>
          <Field label="Command" hint="No shell runs it. Put quotes around an argument with spaces.">
            <TextArea
              mono
              label="Command"
              placeholder="npx -y some-mcp-server"
              spellCheck={false}
              value={draft.commandLine}
              onChange={(commandLine) => update({ commandLine })}
              onEnter={save}
            />
          </Field>
          <SecretRows onEnter={save} noun="Variable" rows={draft.env} onChange={(env) => update({ env })} />
        </>
      ) : (
        <>
          {field('url', 'URL', { placeholder: 'https://example.com/mcp', className: 'mono' })}
          <SecretRows onEnter={save} noun="Header" rows={draft.headers} onChange={(headers) => update({ headers })} />
        </>
      )}
      {!saved && <ScopeField scope={scope} onChange={setScope} />}
      <details className="mcp-advanced">
        <summary>Advanced</summary>
        <div className="mcp-columns">
          {field('timeout', 'Seconds to connect', { placeholder: '30', inputMode: 'numeric' })}
          {draft.type !== 'stdio' && (
            <>
              {field('callbackPort', 'OAuth callback port', { placeholder: 'Any', inputMode: 'numeric' })}
              {field('clientId', 'OAuth client ID', { placeholder: 'Registered at sign-in' })}
              {field('clientSecret', 'OAuth client secret', { type: 'password' })}
            </>
          )}
        </div>
      </details>
    </Dialog>
  );
}
