import { Eye, EyeOff, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { McpDraft } from '#shared/api/mcp.ts';

type Rows = McpDraft['env'];

interface SecretRowsProps {
  noun: 'Variable' | 'Header';
  rows: Rows;
  onChange: (rows: Rows) => void;
  onEnter: () => void;
}

/** Variables or headers. Any value may be a key, so all are hidden until the user asks. */
export function SecretRows({ noun, rows, onChange, onEnter }: SecretRowsProps) {
  const [isShown, setShown] = useState(false);
  return (
    <fieldset className="mcp-rows">
      <legend>{noun}s</legend>
      {rows.map((row, index) => (
        <div key={index}>
          <TextField
            mono
            label={`${noun} ${index + 1} name`}
            placeholder={noun === 'Header' ? 'Authorization' : 'API_KEY'}
            spellCheck={false}
            onEnter={onEnter}
            value={row.name}
            onChange={(name) => onChange(rows.with(index, { ...row, name }))}
          />
          <TextField
            mono
            label={`${noun} ${index + 1} value`}
            placeholder={noun === 'Header' ? 'Bearer $TOKEN' : 'A value, or $NAME'}
            type={isShown ? 'text' : 'password'}
            spellCheck={false}
            onEnter={onEnter}
            value={row.value}
            onChange={(value) => onChange(rows.with(index, { ...row, value }))}
          />
          <IconButton
            singleClick
            icon={X}
            label={`Remove ${noun.toLowerCase()} ${index + 1}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button size="small" icon={Plus} onClick={() => onChange([...rows, { name: '', value: '' }])}>
          Add {noun.toLowerCase()}
        </Button>
        {rows.length > 0 && (
          <Button size="small" variant="ghost" icon={isShown ? EyeOff : Eye} onClick={() => setShown(!isShown)}>
            {isShown ? 'Hide values' : 'Show values'}
          </Button>
        )}
      </div>
    </fieldset>
  );
}
