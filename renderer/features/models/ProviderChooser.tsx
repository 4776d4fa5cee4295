import { useState } from 'react';
import { Dot } from '#renderer/ui/Badge.tsx';
import type { ProviderDetails } from '#shared/providers.ts';
import { describeKey } from './use-providers.ts';
import './models.css';

/** The others show when asked for, or when they are set up or their key is at hand. */
const COMMON = /^(anthropic|openai|gemini|openrouter|deepseek)$/;

const hasKey = ({ key }: ProviderDetails) => key.source !== 'missing' && key.source !== 'none';

interface ProviderChooserProps {
  providers: ProviderDetails[];
  /** Without a provider, the user wants another endpoint. */
  onChoose: (provider?: ProviderDetails) => void;
}

/** Those whose key is already at hand come first. */
export function ProviderChooser({ providers, onChoose }: ProviderChooserProps) {
  const [showsAll, setShowsAll] = useState(false);
  const common = providers.filter((each) => COMMON.test(each.id) || each.isLocal || each.isSetUp || hasKey(each));
  return (
    <div className="provider-grid">
      {(showsAll ? providers : common)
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
      <button type="button" className="provider-card" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
        <span>{showsAll ? 'Fewer providers' : 'More providers'}</span>
        <small>Azure, Bedrock…</small>
      </button>
    </div>
  );
}
