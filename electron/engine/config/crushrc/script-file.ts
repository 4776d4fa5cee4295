import type { FileOrigin } from '#shared/config.ts';
import { messageOf } from '#shared/text.ts';
import type { ProjectContext } from '../../../base/context.ts';
import { withoutProject } from '../../../base/untrusted-launch.ts';
import { ConfigFile } from '../config-file.ts';
import { ConfigError } from '../parse.ts';
import type { Part } from '../parts.ts';

/** One place where a crushrc may be. It is a program, so its settings are known only once it has run. */
export class ScriptFile extends ConfigFile {
  readonly #context: ProjectContext;
  readonly #onEnd: () => void;
  #isTrusted = false;
  #run?: { controller: AbortController; ended: Promise<void> };

  constructor(origin: FileOrigin, context: ProjectContext, onEnd: () => void) {
    super(origin, context.database);
    this.#context = context;
    this.#onEnd = onEnd;
  }

  /** The program itself, which is trusted as a whole. */
  get part(): Part {
    const { origin, text } = this;
    return { kind: 'script', name: origin.file, value: text, origin, needsTrust: origin.scope === 'project' };
  }

  /** What a trusted program sets needs no trust of its own: the program could do all of that itself. */
  partsWith(parts: Part[]): Part[] {
    if (!this.text) return parts;
    if (!this.#isTrusted) return [this.part, ...parts.filter(({ needsTrust }) => !needsTrust)];
    return [this.part, ...parts.map((part) => ({ ...part, isTrustedWithFile: this.part.needsTrust }))];
  }

  /** Runs the text once, if it may. Until then, what the file forbade when it last ran stays forbidden. */
  update(isTrusted: boolean): void {
    this.#isTrusted = isTrusted;
    if (!this.text) return;
    if (!isTrusted) {
      this.stop();
      [this.settings, this.notes, this.problem] = [this.lastRestrictions(), [], undefined];
    } else if (!this.#run) {
      this.keepLastGood();
      const controller = new AbortController();
      this.#run = { controller, ended: this.#execute(controller.signal) };
    }
  }

  async settled(): Promise<void> {
    const run = this.#run;
    await run?.ended;
    if (this.#run !== run) await this.settled();
  }

  stop(): void {
    this.#run?.controller.abort();
    this.#run = undefined;
  }

  protected override read(saved: string): void {
    // To bash, the CR of a Windows line end is a part of the line's last word.
    const text = saved.trim() && saved.replace(/\r+\n?/g, '\n');
    this.stop();
    this.text = text;
    if (!text) this.accept({ settings: {}, notes: [] });
  }

  async #execute(signal: AbortSignal): Promise<void> {
    const { origin, text } = this;
    try {
      const [{ runCrushrc }, given] = await Promise.all([import('./run.ts'), this.#context.environment()]);
      const env = origin.scope === 'user' ? withoutProject(given, this.#context.projectRoot) : given;
      const parsed = await runCrushrc(origin.file, text, env, signal);
      if (signal.aborted) return;
      this.accept(parsed);
    } catch (error) {
      if (signal.aborted) return;
      this.reject(error instanceof ConfigError ? error : new ConfigError(origin.file, undefined, messageOf(error)));
    }
    this.#onEnd();
  }
}
