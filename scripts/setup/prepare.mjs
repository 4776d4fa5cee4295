import { installPackages } from './packages.mjs';
import { installRuntime } from './runtime.mjs';
import { installSystemPackages } from './system.mjs';

/** Installs whatever a checkout still lacks. */
export function install({ forTests = false } = {}) {
  installPackages();
  installRuntime();
  installSystemPackages({ forTests });
}

export async function installAndBuild({ forTests = false } = {}) {
  install({ forTests });
  // Only now is Vite there to import.
  const { buildChanged } = await import('./build.mjs');
  await buildChanged();
}
