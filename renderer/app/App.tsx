import { useApp } from '../store/app.ts';
import { Loading } from '../ui/EmptyState.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { lazyPart } from '../ui/lazy.tsx';
import { Toasts } from './Toasts.tsx';
import { Workspace } from './Workspace.tsx';
import './app.css';

const Welcome = lazyPart(async () => (await import('../features/welcome/Welcome.tsx')).Welcome);

export function App() {
  const loaded = useApp((app) => app.loaded);
  const hasProject = useApp((app) => Boolean(app.folder));
  return (
    <>
      <ErrorBoundary>{!loaded ? <Loading /> : hasProject ? <Workspace /> : <Welcome />}</ErrorBoundary>
      {!hasProject && <Toasts floating />}
    </>
  );
}
