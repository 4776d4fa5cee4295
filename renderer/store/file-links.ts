// Which words of a reply or a result name files that exist, and so become links.
import { useEffect, useState } from 'react';
import { type FilePlace, MAX_LOCATED } from '#shared/api/files.ts';
import { useChanges } from './changes.ts';
import { invoke } from './ipc.ts';
import { currentWorktreeRoot, useWorktreeRoot } from './worktrees.ts';

const MAX_REMEMBERED = 5000;
const MAX_PATH_LENGTH = 4096;

interface Question {
  name: string;
  orEnding: boolean;
  answer: (exists: boolean) => void;
}

const found = new Set<string>();
/** By the revision of the changes at which they were asked for: a later change may bring the file. */
const asked = new Map<string, { revision: number; exists: Promise<boolean> }>();
const waiting: Question[] = [];

function askTogether(): void {
  const questions = waiting.splice(0, MAX_LOCATED);
  if (waiting.length > 0) setTimeout(askTogether);
  const names = questions.map(({ name, orEnding }) => ({ name, orEnding }));
  void invoke('files.locate', { workspace: currentWorktreeRoot(), names })
    // The words then stay plain text.
    .catch((): string[][] => [])
    .then((paths) => questions.forEach(({ answer }, at) => answer(Boolean(paths[at]?.length))));
}

/** Only a name with a line is surely meant as a file, and worth a search of all paths. */
export function useIsFile({ path: name, line }: FilePlace): boolean {
  const orEnding = line !== undefined;
  const key = `${useWorktreeRoot()}\0${orEnding}\0${name}`;
  const revision = useChanges((changes) => changes.revision);
  const [foundKey, setFoundKey] = useState<string>();
  const isFile = foundKey === key || found.has(key);
  useEffect(() => {
    // One name that the engine refuses would fail all that are asked with it.
    if (isFile || !name || name.length > MAX_PATH_LENGTH) return;
    if (asked.size > MAX_REMEMBERED) for (const known of [asked, found]) known.clear();
    if (asked.get(key)?.revision !== revision) {
      const { promise, resolve } = Promise.withResolvers<boolean>();
      if (waiting.push({ name, orEnding, answer: resolve }) === 1) setTimeout(askTogether);
      asked.set(key, { revision, exists: promise });
    }
    void asked.get(key)?.exists.then((exists) => exists && found.add(key) && setFoundKey(key));
  }, [key, name, orEnding, revision, isFile]);
  return isFile;
}
