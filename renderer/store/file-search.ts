import { useEffect, useMemo, useState } from 'react';
import { invoke } from './ipc.ts';
import { toastError } from './layout.ts';

/**
 * The paths that fit a few letters, or nothing while there is no list yet. It lists the files afresh for each search,
 * since the agent and the user keep adding to them.
 */
export function useFileMatches(query: string | undefined, kinds: 'files' | 'files and folders'): string[] | undefined {
  const [index, setIndex] = useState<{ search: (query: string) => string[] }>();
  const isWanted = query !== undefined;
  useEffect(() => {
    if (!isWanted) return;
    Promise.all([import('./file-index.ts'), invoke('workspace.files')]).then(
      ([{ indexFiles }, files]) => setIndex({ search: indexFiles(files, kinds !== 'files') }),
      toastError,
    );
  }, [isWanted, kinds]);
  return useMemo(() => (query === undefined ? [] : index?.search(query)), [index, query]);
}
