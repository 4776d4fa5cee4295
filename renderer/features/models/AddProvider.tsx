import { useState } from 'react';
import type { ProviderDetails, ProviderOverview } from '#shared/providers.ts';
import { ProviderChooser } from './ProviderChooser.tsx';
import { ProviderForm } from './ProviderForm.tsx';

export function AddProvider({ overview, onSaved }: { overview: ProviderOverview; onSaved?: () => void }) {
  const [picked, setPicked] = useState<{ provider?: ProviderDetails }>();
  if (!picked)
    return <ProviderChooser providers={overview.providers} onChoose={(provider) => setPicked({ provider })} />;
  return (
    <ProviderForm
      provider={picked.provider}
      keysAreProtected={overview.keysAreProtected}
      onBack={() => setPicked(undefined)}
      onSaved={onSaved}
    />
  );
}
