import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useModelStatus } from '#renderer/store/models.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import type { ModelChoice } from '#shared/model.ts';
import type { ProviderDetails } from '#shared/providers.ts';
import { AddProvider } from './AddProvider.tsx';
import { ModelButton } from './ModelButton.tsx';
import { ProviderForm } from './ProviderForm.tsx';
import { ProviderRow } from './ProviderRow.tsx';
import { UNPROTECTED_KEYS, useProviders } from './use-providers.ts';

const select = (role: 'large' | 'small', choice?: ModelChoice) =>
  void invoke('models.select', { role, choice }).catch(toastError);

export function ModelSettings() {
  const status = useModelStatus();
  const [overview, reload] = useProviders();
  const [editing, setEditing] = useState<ProviderDetails | 'new'>();
  if (!status || !overview) return <Loading />;

  const { large, small, providers } = status;
  const setUp = overview.providers.filter(({ isSetUp }) => isSetUp);
  const modelOf = (id: string) =>
    large?.provider === id ? large.model : providers.find((provider) => provider.id === id)?.models[0]?.id;
  const close = () => {
    setEditing(undefined);
    reload();
  };

  return (
    <>
      {providers.length > 0 && (
        <SettingsSection title="Defaults">
          <SettingsRow
            label="Default model"
            description="For new chats and `lathe run`. A chat can switch at any time."
          >
            <ModelButton
              label="Default model"
              providers={providers}
              choice={large}
              onChange={(choice) => select('large', choice)}
            />
          </SettingsRow>
          <SettingsRow
            label="Small model"
            description="A cheap one, to write the titles of chats. With none, the chat's own model does."
          >
            {small && <IconButton icon={X} label="Use no small model" onClick={() => select('small')} />}
            <ModelButton
              label="Small model"
              providers={providers}
              choice={small}
              onChange={(choice) => select('small', choice)}
            />
          </SettingsRow>
        </SettingsSection>
      )}
      <SettingsSection
        title="Providers"
        description="They are kept in crush.json. A key that you enter here is kept apart, and sent only to its provider's address."
        actions={
          <Button icon={Plus} onClick={() => setEditing('new')}>
            Add provider
          </Button>
        }
      >
        {setUp.length === 0 && <Notice>No provider is set up yet.</Notice>}
        {setUp.map((provider) => (
          <ProviderRow
            key={provider.id}
            provider={provider}
            model={modelOf(provider.id)}
            onEdit={() => setEditing(provider)}
            onChanged={reload}
          />
        ))}
        {!overview.keysAreProtected && setUp.some(({ key }) => key.source === 'store') && (
          <Notice tone="warning">{UNPROTECTED_KEYS}</Notice>
        )}
      </SettingsSection>
      {editing && (
        <Dialog title={editing === 'new' ? 'Add a provider' : 'Edit the provider'} onClose={close}>
          {editing === 'new' ? (
            <AddProvider overview={overview} onSaved={close} />
          ) : (
            <ProviderForm
              provider={editing}
              model={modelOf(editing.id)}
              keysAreProtected={overview.keysAreProtected}
              onBack={close}
              onSaved={close}
            />
          )}
        </Dialog>
      )}
    </>
  );
}
