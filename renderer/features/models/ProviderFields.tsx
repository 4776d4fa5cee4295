import { Field } from '#renderer/ui/Field.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { ProviderDetails, ProviderDraft } from '#shared/providers.ts';
import { describeKey, UNPROTECTED_KEYS } from './use-providers.ts';

const TYPES = [
  { value: 'openai-compat', label: 'OpenAI Chat Completions' },
  { value: 'openai', label: 'OpenAI Responses, for GPT models' },
  { value: 'anthropic', label: 'Anthropic Messages' },
] as const;

interface ProviderFieldsProps {
  provider?: ProviderDetails;
  keysAreProtected: boolean;
  draft: ProviderDraft;
  onChange: (changes: ProviderDraft) => void;
  onEnter: () => void;
}

function keyHint(provider?: ProviderDetails): string {
  if (!provider || provider.key.source === 'none') return 'Leave it empty if the server takes none.';
  if (provider.key.source !== 'missing') return `${describeKey(provider)}. Leave this empty to use it.`;
  return `It is sent only to \`${provider.address}\`. For \`lathe run\`, set \`${provider.key.variable}\`.`;
}

/* oxlint-disable jsx-a11y/no-autofocus -- The fields appear when the user has picked a provider. */
export function ProviderFields({ provider, keysAreProtected, draft, onChange, onEnter }: ProviderFieldsProps) {
  const asksAddress = !provider || (provider.isLocal && !provider.isSetUp);
  return (
    <>
      {asksAddress && (
        <Field label="Base URL">
          <TextField
            label="Base URL"
            mono
            autoFocus
            spellCheck={false}
            placeholder="https://example.com/v1"
            value={draft.baseUrl ?? provider?.address ?? ''}
            onChange={(baseUrl) => onChange({ baseUrl })}
            onEnter={onEnter}
          />
        </Field>
      )}
      {!provider && (
        <Field label="Protocol">
          <Select
            label="Protocol"
            value={draft.type ?? 'openai-compat'}
            options={TYPES}
            onChange={(type) => onChange({ type })}
          />
        </Field>
      )}
      <Field label="API key" hint={keyHint(provider)}>
        <TextField
          label="API key"
          type="password"
          mono
          autoFocus={!asksAddress}
          value={draft.key ?? ''}
          onChange={(key) => onChange({ key })}
          onEnter={onEnter}
        />
      </Field>
      {draft.key && !keysAreProtected && <Notice tone="warning">{UNPROTECTED_KEYS}</Notice>}
      {provider?.id === 'ollama' && (
        <Notice>
          By default Ollama may keep only 4,096 tokens, and drops the rest unannounced. Start it with
          `OLLAMA_CONTEXT_LENGTH=32768` or more.
        </Notice>
      )}
    </>
  );
}
