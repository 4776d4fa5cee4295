import { Dot } from '#renderer/ui/Badge.tsx';
import type { ProviderDetails } from '#shared/providers.ts';
import { describeKey } from './use-providers.ts';
import './models.css';

const hasKey = ({ key }: ProviderDetails) => key.source !== 'missing' && key.source !== 'none';

interface ProviderChooserProps {
  providers: ProviderDetails[];
  /** Without a provider, the user wants another endpoint. */
  onChoose: (provider?: ProviderDetails) => void;
}

/** Those whose key is already at hand come first. */
export const ProviderChooser = ({ providers, onChoose }: ProviderChooserProps) => (
  <div className="provider-grid">
    {providers
      .toSorted((a, b) => Number(hasKey(b)) - Number(hasKey(a)))
      .map((provider) => (
        <button key={provider.id} type="button" className="provider-card" onClick={() => onChoose(provider)}>
          <span className="truncate">{provider.name}</span>
          <small>
            {hasKey(provider) && <Dot tone="success" />}
            {provider.key.source === 'environment' ? 'Key found' : describeKey(provider)}
          </small>
        </button>
      ))}
    <button type="button" className="provider-card" onClick={() => onChoose()}>
      <span>Other endpoint</span>
      <small>Any compatible API</small>
    </button>
  </div>
);
