import { useEffect, useRef, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import type { ModelOption, ProviderDetails, ProviderDraft } from '#shared/providers.ts';
import { messageOf } from '#shared/text.ts';
import { ModelList } from './ModelList.tsx';
import { ProviderFields } from './ProviderFields.tsx';

interface ProviderFormProps {
  /** Absent for a new endpoint. */
  provider?: ProviderDetails;
  /** One that is set up already, which makes the list needless. */
  model?: string;
  keysAreProtected: boolean;
  onBack: () => void;
  onSaved?: () => void;
}

interface Failure {
  text: string;
  /** The way on, for a user who knows better. */
  bypass?: { label: string; run: () => void };
}

/** First the address and the key, then a model, which is tested and saved. */
export function ProviderForm({ provider, model: knownModel, keysAreProtected, onBack, onSaved }: ProviderFormProps) {
  const [draft, setDraft] = useState<ProviderDraft>({ id: provider?.id });
  const [models, setModels] = useState<ModelOption[]>();
  const [activity, setActivity] = useState<string>();
  const [failure, setFailure] = useState<Failure>();
  const running = useRef<AbortController>(undefined);
  const bypassOffer = failure?.bypass;
  const name = provider?.name ?? 'Other endpoint';
  const isFilled =
    (draft.baseUrl ?? provider?.address)?.trim() && (provider?.key.source !== 'missing' || draft.key?.trim());

  useEffect(() => () => running.current?.abort(), []);

  function reset(action: () => void) {
    running.current?.abort();
    setActivity(undefined);
    setFailure(undefined);
    action();
  }

  /** What it finds is dropped once the user has gone back. */
  function attempt<Result>(
    doing: string,
    work: () => Promise<Result>,
    onResult?: (result: Result) => void,
    bypass?: Failure['bypass'],
  ) {
    const { signal } = (running.current = new AbortController());
    setActivity(doing);
    setFailure(undefined);
    const settle = (action: () => void) => signal.aborted || reset(action);
    work().then(
      (result) => settle(() => onResult?.(result)),
      (error: unknown) => settle(() => setFailure({ text: messageOf(error), bypass })),
    );
  }

  function proceed() {
    if (!isFilled || activity) return;
    if (knownModel) return connect(knownModel);
    const bypass = { label: 'Type a model’s id', run: () => setModels([]) };
    attempt('Asking for the models…', () => invoke('models.list', draft), setModels, bypass);
  }

  function connect(model: string) {
    if (activity) return;
    const save = () => attempt('Saving…', () => invoke('models.save', { draft, model }), onSaved);
    const bypass = { label: 'Save anyway', run: save };
    attempt(`Testing ${model}…`, () => invoke('models.test', { draft, model }), save, bypass);
  }

  return (
    <div className="provider-form">
      <h3>{name}</h3>
      {models ? (
        <>
          <p className="muted">Choose a model. Lathe sends it one short message as a test.</p>
          <ModelList
            rows={models.map((model) => ({ ...model, provider: name, providerName: name }))}
            providers={[{ id: name, name }]}
            onChoose={({ id }) => connect(id)}
          />
        </>
      ) : (
        <ProviderFields
          provider={provider}
          keysAreProtected={keysAreProtected}
          draft={draft}
          onChange={(changes) => setDraft({ ...draft, ...changes })}
          onEnter={proceed}
        />
      )}
      {failure && <Notice tone="danger">{failure.text}</Notice>}
      <div className="provider-form-foot">
        <Button onClick={() => reset(models ? () => setModels(undefined) : onBack)}>Back</Button>
        <output className="muted spacer">
          {activity && <Spinner />}
          <span className="truncate">{activity}</span>
        </output>
        {bypassOffer && (
          <Button variant="ghost" onClick={() => reset(bypassOffer.run)}>
            {bypassOffer.label}
          </Button>
        )}
        {!models && (
          <Button variant="primary" disabled={!isFilled || Boolean(activity)} onClick={proceed}>
            {knownModel ? 'Test and save' : 'Continue'}
          </Button>
        )}
      </div>
    </div>
  );
}
