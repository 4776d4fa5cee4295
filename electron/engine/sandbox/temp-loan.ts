// A command outside the sandbox has the system's /tmp. What its text names there is copied out of the chat's before
// it runs, and back afterwards, so that `gh pr create --body-file /tmp/body.md` and `gh pr diff > /tmp/diff` work.
import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Confine } from '../../base/enclosure.ts';
import { logFailure } from '../../base/log.ts';
import { entryAt } from '../../base/paths.ts';

const NAME_IN_TMP = /(?<![\w./~}-])\/tmp\/([\w@+-][\w.@+-]*)/g;
const COPY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

/** A link could lead to a file that the sandbox hides, and the question did not show that. */
function isCopied(path: string): boolean {
  const entry = entryAt(path);
  return Boolean(entry && (entry.isFile() || entry.isDirectory()) && entry.uid === process.getuid?.());
}

export class TempLoan {
  readonly #temp: string;
  /** Those in the system's /tmp that this chat made. */
  readonly #names = new Set<string>();
  /** The folder that holds the project, if that lies in /tmp. */
  readonly #usersName: string | undefined;

  constructor(temp: string, root: string) {
    this.#temp = temp;
    this.#usersName = /^\/tmp\/([^/]+)/.exec(root)?.[1];
  }

  /** It confines nothing. */
  readonly around: Confine = async ({ command }) => {
    const named = new Set([...command.matchAll(NAME_IN_TMP)].flatMap(([, name]) => name ?? []));
    const lent = [...named].filter((name) => name !== this.#usersName && this.#isChats(name));
    for (const name of lent) {
      const own = join(this.#temp, name);
      if (isCopied(own)) await cp(own, join('/tmp', name), COPY);
      this.#names.add(name);
    }
    let returned: Promise<unknown> | undefined;
    return {
      wrapper: [],
      env: {},
      takeNotes: () => Promise.resolve(returned).then(() => []),
      close: () =>
        void (returned = Promise.all(lent.map((name) => this.#bringBack(name))).catch(logFailure('Copying from /tmp'))),
    };
  };

  #isChats(name: string): boolean {
    const own = join(this.#temp, name);
    const systems = entryAt(join('/tmp', name));
    if (!systems || (this.#names.has(name) && isCopied(join('/tmp', name)))) return true;
    if (!entryAt(own)?.isFile()) return false;
    throw new Error(`Nothing was run: outside the sandbox, /tmp/${name} is another file. The chat's own is ${own}.`);
  }

  /** The copy is made where no command can put a link in its way. */
  async #bringBack(name: string): Promise<void> {
    const [source, own] = [join('/tmp', name), join(this.#temp, name)];
    if (!isCopied(source)) return;
    const copy = `${this.#temp}-${randomUUID()}`;
    await cp(source, copy, COPY);
    await rm(own, { recursive: true, force: true });
    renameSync(copy, own);
  }
}
