import { useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toast } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Field } from '#renderer/ui/Field.tsx';
import { TextArea } from '#renderer/ui/TextField.tsx';
import type { Scope } from '#shared/config.ts';
import { messageOf } from '#shared/text.ts';
import { ScopeField } from './ScopeField.tsx';

const EXAMPLE = `{
  "mcpServers": {
    "docs": { "command": "npx", "args": ["-y", "some-mcp-server"] }
  }
}`;

export function PasteDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('');
  const [scope, setScope] = useState<Scope>('user');
  const [error, setError] = useState<string>();

  async function add() {
    try {
      const { added, ignoredKeys } = await invoke('mcp.paste', { scope, text });
      if (ignoredKeys.length > 0)
        toast(`Added ${added.join(', ')}, without ${ignoredKeys.join(', ')}.`, { tone: 'warning' });
      onClose();
    } catch (failure) {
      setError(messageOf(failure));
    }
  }

  return (
    <Dialog
      title="Paste MCP servers"
      description="A server starts as soon as it is added, and runs with your rights."
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={!text.trim()} onClick={() => void add()}>
            Add
          </Button>
        </>
      }
    >
      <Field label="JSON" error={error}>
        <TextArea
          mono
          label="JSON"
          className="mcp-paste"
          placeholder={EXAMPLE}
          spellCheck={false}
          value={text}
          onChange={(changed) => (setText(changed), setError(undefined))}
        />
      </Field>
      <ScopeField scope={scope} onChange={setScope} />
    </Dialog>
  );
}
