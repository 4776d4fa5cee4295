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

const VARIABLE_HINT = '`$NAME` stands for a variable.';

function keyHint(provider?: ProviderDetails): string {
  if (!provider || provider.key.source === 'none') return `Leave it empty if the server takes none. ${VARIABLE_HINT}`;
  if (provider.key.source !== 'missing')
    return `${describeKey(provider)}. Leave this empty to use it. ${VARIABLE_HINT}`;
  return `It is sent only to ${provider.address ? `\`${provider.address}\`` : 'this address'}. ${VARIABLE_HINT}`;
}

/* oxlint-disable jsx-a11y/no-autofocus -- The fields appear when the user has picked a provider. */
export function ProviderFields({ provider, keysAreProtected, draft, onChange, onEnter }: ProviderFieldsProps) {
  const asksAddress = !provider?.address || (provider.isSetUp ? provider.isRemovable : provider.isLocal);
  const type = TYPES.find(({ value }) => value === (draft.type ?? provider?.type ?? 'openai-compat'))?.value;
  const startsAtKey = !asksAddress || provider?.isSetUp;
  return (
    <>
      {asksAddress && (
        <Field label="Base URL">
          <TextField
            label="Base URL"
            mono
            autoFocus={!startsAtKey}
            spellCheck={false}
            placeholder="https://example.com/v1"
            value={draft.baseUrl ?? provider?.address ?? ''}
            onChange={(baseUrl) => onChange({ baseUrl })}
            onEnter={onEnter}
          />
        </Field>
      )}
      {type && asksAddress && !provider?.isPreset && (
        <Field label="Protocol">
          <Select label="Protocol" value={type} options={TYPES} onChange={(chosen) => onChange({ type: chosen })} />
        </Field>
      )}
      <Field label="API key" hint={keyHint(provider)}>
        <TextField
          label="API key"
          type="password"
          mono
          autoFocus={startsAtKey}
          value={draft.key ?? ''}
          onChange={(key) => onChange({ key })}
          onEnter={onEnter}
        />
      </Field>
      {draft.key && !draft.key.startsWith('$') && !keysAreProtected && (
        <Notice tone="warning">{UNPROTECTED_KEYS}</Notice>
      )}
      {provider?.id === 'ollama' && (
        <Notice>
          By default Ollama may keep only 4,096 tokens, and drops the rest unannounced. Start it with
          `OLLAMA_CONTEXT_LENGTH=32768` or more.
        </Notice>
      )}
    </>
  );
}
