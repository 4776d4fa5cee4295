import type { OwnShellSummary } from '#shared/api/shell.ts';
import type { OwnShell } from './own-shell.ts';

const MAX_SHELLS = 20;
/** Nothing tells when a shell starts a program or gets its terminal back. */
const LOOK_MS = 400;

/** The user's own shells in one workspace. One that has ended stays readable until the next is started. */
export class OwnShells {
  readonly #numbers = new Map<OwnShell, number>();
  readonly #onChange: () => void;
  #timer?: NodeJS.Timeout;
  #told = '';

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  list(): OwnShellSummary[] {
    return [...this.#numbers]
      .map(([{ id, isOver, program }, number]) => ({ id, number, hasEnded: isOver, program }))
      .sort((a, b) => a.number - b.number);
  }

  find(id: string): OwnShell | undefined {
    return this.#numbers.keys().find((shell) => shell.id === id);
  }

  /** Returns the new shell's id. */
  add(start: () => OwnShell): string {
    for (const shell of this.#numbers.keys()) if (shell.isOver) this.#numbers.delete(shell);
    if (this.#numbers.size >= MAX_SHELLS) throw new Error(`${MAX_SHELLS} shells are open. Close one first.`);
    const taken = new Set(this.#numbers.values());
    let number = 1;
    while (taken.has(number)) number++;
    const shell = start();
    this.#numbers.set(shell, number);
    this.#timer ??= setInterval(() => this.#look(), LOOK_MS).unref();
    this.#look();
    return shell.id;
  }

  async close(id: string): Promise<void> {
    const shell = this.find(id);
    if (!shell) return;
    await shell.stop();
    this.#numbers.delete(shell);
    this.#look();
  }

  async closeAll(): Promise<void> {
    await Promise.all(this.list().map(({ id }) => this.close(id)));
  }

  #look(): void {
    const shells = this.list();
    if (shells.every(({ hasEnded }) => hasEnded)) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    if (JSON.stringify(shells) === this.#told) return;
    this.#told = JSON.stringify(shells);
    this.#onChange();
  }
}
