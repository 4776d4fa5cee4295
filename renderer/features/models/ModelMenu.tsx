import { Settings2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { openSettings, toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import type { ModelChoice } from '#shared/model.ts';
import type { ModelOption, ProviderSummary } from '#shared/providers.ts';
import { ModelList, type ModelRow } from './ModelList.tsx';

interface ModelMenuProps {
  providers: ProviderSummary[];
  choice?: ModelChoice;
  onChange: (choice: ModelChoice) => void;
  onClose: () => void;
}

/** What each service lists, or null where it could not be asked. */
function useListings(providers: ProviderSummary[]) {
  const [listings, setListings] = useState<Record<string, ModelOption[] | null>>({});
  useEffect(() => {
    for (const { id } of providers) {
      const keep = (models: ModelOption[] | null) => setListings((known) => ({ ...known, [id]: models }));
      invoke('models.list', { id }).then(keep, () => keep(null));
    }
  }, [providers]);
  return listings;
}

export function ModelMenu({ providers, choice, onChange, onClose }: ModelMenuProps) {
  const listings = useListings(providers);
  const rowsOf = ({ id, name }: ProviderSummary, models: ModelOption[]): ModelRow[] =>
    models.map((model) => ({ ...model, provider: id, providerName: name }));
  const unsaved = ({ id, models }: ProviderSummary) =>
    (listings[id] ?? []).filter((listed) => !models.some((saved) => saved.id === listed.id));
  const rows = [
    ...providers.flatMap((provider) => rowsOf(provider, provider.models)),
    ...providers.flatMap((provider) => rowsOf(provider, unsaved(provider))),
  ];
  const current = rows.find((row) => row.provider === choice?.provider && row.id === choice.model);
  const efforts = [...new Set([...(current?.efforts ?? []), ...(choice?.effort ? [choice.effort] : [])])];
  const unreachable = providers.filter(({ id }) => listings[id] === null).map(({ name }) => name);

  function choose(row: ModelRow) {
    const effort = row.efforts.find((each) => each === choice?.effort);
    const next = { provider: row.provider, model: row.id, effort };
    // A mistyped id is not worth keeping.
    const isListed = listings[row.provider]?.some(({ id }) => id === row.id);
    if (isListed) invoke('models.remember', next).catch(toastError);
    onChange(next);
    onClose();
  }

  function manage() {
    onClose();
    openSettings('models');
  }

  return (
    <>
      <ModelList rows={rows} providers={providers} chosen={choice} onChoose={choose} />
      {unreachable.length > 0 && <p className="model-note faint">No list of models from {unreachable.join(', ')}.</p>}
      <div className="model-menu-foot">
        {choice && efforts.length > 0 && (
          <Select
            label="Reasoning effort"
            value={choice.effort ?? ''}
            options={['', ...efforts].map((value) => ({ value, label: `Effort: ${value || 'default'}` }))}
            onChange={(effort) => onChange({ ...choice, effort: effort || undefined })}
          />
        )}
        <span className="spacer" />
        <Button variant="ghost" size="small" icon={Settings2} onClick={manage}>
          Providers
        </Button>
      </div>
    </>
  );
}
