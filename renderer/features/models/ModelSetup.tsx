import { Loading } from '#renderer/ui/EmptyState.tsx';
import { AddProvider } from './AddProvider.tsx';
import { useProviders } from './use-providers.ts';
import './models.css';

/** Stands in for the chat until there is a model. */
export function ModelSetup() {
  const [overview] = useProviders();
  if (!overview) return <Loading />;
  return (
    <section className="model-setup" aria-label="Connect a model">
      <div>
        <header>
          <h2>Connect a model</h2>
          <p className="muted">Your messages, and the code that the model reads, go to the provider that you pick.</p>
        </header>
        <AddProvider overview={overview} />
      </div>
    </section>
  );
}
