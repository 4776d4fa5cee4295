import { installPackages } from './packages.mjs';
import { installRuntime } from './runtime.mjs';
import { installSystemPackages } from './system.mjs';

/** Installs whatever a checkout still lacks. */
export function install({ forTests = false } = {}) {
  installPackages();
  installRuntime();
  installSystemPackages({ forTests });
}

/** @param {{ forTests?: boolean, only?: string[] }} [options] */
export async function installAndBuild({ forTests = false, only } = {}) {
  install({ forTests });
  // Only now is Vite there to import.
  const { buildChanged } = await import('./build.mjs');
  await buildChanged(only);
}
