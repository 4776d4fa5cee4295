import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { SettingsRow } from '#renderer/ui/Settings.tsx';
import type { ProviderDetails } from '#shared/providers.ts';
import { messageOf } from '#shared/text.ts';
import { describeKey } from './use-providers.ts';

interface ProviderRowProps {
  provider: ProviderDetails;
  /** The model to test with. */
  model?: string;
  onEdit: () => void;
  onChanged: () => void;
}

export function ProviderRow({ provider, model, onEdit, onChanged }: ProviderRowProps) {
  const { id, name, address, key, problem } = provider;
  const [test, setTest] = useState<'running' | { tone: 'success' | 'danger'; text: string }>();
  const [isRemoving, setIsRemoving] = useState(false);
  const outcome = problem ? { tone: 'danger', text: problem } : test === 'running' ? undefined : test;

  function runTest(tested: string) {
    setTest('running');
    invoke('models.test', { draft: { id }, model: tested }).then(
      () => setTest({ tone: 'success', text: `\`${tested}\` answered.` }),
      (error: unknown) => setTest({ tone: 'danger', text: messageOf(error) }),
    );
  }

  function change(request: 'models.forgetKey' | 'models.remove') {
    setIsRemoving(false);
    setTest(undefined);
    invoke(request, { id }).then(onChanged, toastError);
  }

  const description = (
    <>
      {address && <CodeText text={`${address} · ${describeKey(provider)}`} />}
      <output className="provider-outcome" data-tone={outcome?.tone}>
        {outcome && <CodeText text={outcome.text} />}
      </output>
    </>
  );
  return (
    <SettingsRow label={name} description={description}>
      {model && !problem && (
        <Button size="small" aria-label={`Test ${name}`} busy={test === 'running'} onClick={() => runTest(model)}>
          Test
        </Button>
      )}
      {(!problem || !address) && (
        <Button size="small" aria-label={`Edit ${name}`} onClick={onEdit}>
          Edit
        </Button>
      )}
      {key.source === 'store' && (
        <Button size="small" aria-label={`Forget key of ${name}`} onClick={() => change('models.forgetKey')}>
          Forget key
        </Button>
      )}
      {provider.isRemovable && (
        <IconButton size="small" icon={Trash2} label={`Remove ${name}`} onClick={() => setIsRemoving(true)} />
      )}
      {isRemoving && (
        <Dialog
          title={`Remove ${name}?`}
          description="This deletes its entry in your crush.json and its saved key. Your chats stay."
          size="small"
          onClose={() => setIsRemoving(false)}
          footer={
            <>
              <Button onClick={() => setIsRemoving(false)}>Cancel</Button>
              <Button variant="danger" onClick={() => change('models.remove')}>
                Remove
              </Button>
            </>
          }
        />
      )}
    </SettingsRow>
  );
}
