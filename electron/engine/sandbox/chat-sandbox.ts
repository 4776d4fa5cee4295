import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { WorkspaceContext } from '../../base/context.ts';
import type { EnclosedCommand, Enclosure } from '../../base/enclosure.ts';
import { chatTempDirectory } from '../../base/locations.ts';
import { resolvePath } from '../../base/paths.ts';
import { bubblewrapArguments } from './bubblewrap.ts';
import type { Confinement } from './confinement.ts';
import { Namespaces } from './namespaces.ts';
import type { Platform } from './platform.ts';
import { SANDBOX_EXEC, seatbeltArguments } from './seatbelt.ts';

/** One chat's sandbox. Its commands share /tmp, loopback and processes, and each has mounts of its own. */
export class ChatSandbox {
  readonly #context: WorkspaceContext;
  readonly #platform: Platform;
  readonly #temp: string;
  #toolFolder: string | undefined;
  #namespaces: Promise<Namespaces> | undefined;

  constructor(context: WorkspaceContext, chatId: string, platform: Platform) {
    this.#context = context;
    this.#platform = platform;
    this.#temp = resolvePath('/', chatTempDirectory(context.dataDir, chatId));
  }

  /** Read-only inside, at the same path, which is short enough for a socket. Its `bin` comes first on the PATH. */
  get toolFolder(): string {
    if (!this.#toolFolder) {
      this.#toolFolder = realpathSync(mkdtempSync(join(tmpdir(), 'lathe-')));
      mkdirSync(join(this.#toolFolder, 'bin'));
    }
    return this.#toolFolder;
  }

  /** Makes a place for one more command. */
  async enter(asked: Confinement, { cwd }: EnclosedCommand): Promise<Enclosure> {
    const { programs } = this.#platform;
    const { PATH } = await this.#context.environment();
    mkdirSync(this.#temp, { recursive: true, mode: 0o700 });
    const confinement = {
      ...asked,
      writable: [...asked.writable, this.#temp],
      readOnly: [...asked.readOnly, this.toolFolder],
    };
    const wrapper = programs
      ? [
          ...(await (this.#namespaces ??= Namespaces.open(programs, []))).join('all'),
          programs.bwrap,
          ...bubblewrapArguments(confinement, [{ source: this.#temp, target: '/tmp', isWritable: true }], cwd),
        ]
      : [SANDBOX_EXEC, ...seatbeltArguments(confinement)];
    const env = { PATH: [join(this.toolFolder, 'bin'), PATH].join(delimiter), TMPDIR: programs ? '/tmp' : this.#temp };
    return { wrapper, env, takeNotes: () => Promise.resolve([]), close() {} };
  }

  async close(): Promise<void> {
    await (await this.#namespaces)?.close();
    if (this.#toolFolder) await rm(this.#toolFolder, { recursive: true, force: true });
  }
}
