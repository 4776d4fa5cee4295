import { existsSync, type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { logFailure } from './log.ts';
import { resolvePath } from './paths.ts';
import { probe } from './system-errors.ts';

/** An editor saves in several steps. */
const SETTLE_MS = 100;

/** The path itself or, if its folder does not exist yet, the first part of it that is missing. */
const nearestEntry = (path: string): string =>
  existsSync(dirname(path)) || dirname(path) === path ? path : nearestEntry(dirname(path));

/**
 * Calls `onChange` when one of the paths, or a link's target, is made, changed, replaced or removed. The system may
 * drop events, and a network disk sends none, so only a view may rely on it. Returns the function that stops it.
 */
export function watchPaths(paths: string[], onChange: () => void): () => void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  function note(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      arm();
      onChange();
    }, SETTLE_MS).unref();
  }

  // Folders are watched, since a file that is replaced by a rename would take its watcher along.
  function arm(): void {
    const entries = paths.flatMap((path) => [path, probe(() => resolvePath(path, path)) ?? path]).map(nearestEntry);
    const earlier = watchers;
    watchers = [...Map.groupBy(entries, (entry) => dirname(entry))].flatMap(([folder, inside]) => {
      // A folder that is moved or removed reports its own name.
      const names = new Set([folder, ...inside].map((path) => basename(path)));
      const onEvent = (_: unknown, name: string | null) => (!name || names.has(name)) && note();
      return (
        probe(() => watch(folder, { persistent: false }, onEvent).on('error', logFailure('Watching a folder'))) ?? []
      );
    });
    for (const watcher of earlier) watcher.close();
  }

  arm();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers.splice(0)) watcher.close();
  };
}
