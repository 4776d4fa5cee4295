// Settings of V8 that the window and the command line share.
import { mkdirSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { probe } from './system-errors.ts';

/** Code that loads from now on is compiled once, and not at each start. */
export function cacheCompiledCode(dataDir: string): void {
  // The cache goes by path, and an AppImage is mounted at a new one each time.
  if (process.env.APPIMAGE) return;
  // Node would make the data folder open to others.
  probe(() => mkdirSync(dataDir, { recursive: true, mode: 0o700 }));
  enableCompileCache(join(dataDir, 'compiled'));
}

/**
 * Each request to a model leaves a copy of the whole chat behind, and V8 would let 150 MB of those pile up.
 * Call it after the start: other flags make cached code unusable.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--optimize-for-size');
  setFlagsFromString('--semi-space-growth-factor=1');
}
