import { join } from 'node:path';
import type { Emit, Events } from '#shared/api/map.ts';
import type { Repository } from '../../base/git.ts';
import { logFailure } from '../../base/log.ts';
import { watchPaths } from '../../base/watch-paths.ts';
import { DiskScanner } from '../lsp/scanner.ts';

const SETTLE_MS = 300;

/**
 * Tells the views that the workspace on screen has changed on disk. It costs nothing while nothing changes. The
 * system may drop events, so nothing but a view may rely on it.
 */
export class DiskWatch {
  readonly #emit: Emit;
  readonly #news = new Set<Events['disk.changed']>();
  #root?: string;
  #scanner?: DiskScanner;
  #unwatchRoot?: () => void;
  #unwatchRepository?: () => void;
  #repositoryPaths?: string;
  #isDue = false;
  #scanned: Promise<unknown> = Promise.resolve();

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  follow(root: string, withFiles: boolean): void {
    if (root !== this.#root) {
      this.close();
      this.#root = root;
      this.#unwatchRoot = watchPaths([root, join(root, '.git')], () => this.#note('repository'));
      // A view may have looked before it was watched.
      this.#note('repository');
    }
    if (!withFiles) this.#closeScanner();
    else if (!this.#scanner) this.#watchFiles(root);
  }

  /** HEAD, the index and these refs. */
  followRepository(root: string, { gitDir, commonDir }: Repository, refs: string[]): void {
    if (root !== this.#root) return;
    const paths = [
      ...['HEAD', 'index'].map((name) => join(gitDir, name)),
      ...['config', 'packed-refs', 'reftable/tables.list', ...refs].map((name) => join(commonDir, name)),
    ];
    // A change that is still settling would be lost with its watch.
    if (this.#repositoryPaths === String(paths)) return;
    this.#repositoryPaths = String(paths);
    this.#unwatchRepository?.();
    this.#unwatchRepository = watchPaths(paths, () => this.#note('repository'));
    this.#note('repository');
  }

  close(): void {
    this.#root = undefined;
    this.#closeScanner();
    this.#repositoryPaths = undefined;
    this.#unwatchRoot?.();
    this.#unwatchRepository?.();
  }

  #closeScanner(): void {
    this.#scanner?.close();
    this.#scanner = undefined;
  }

  #watchFiles(root: string): void {
    // Only its events are wanted, so it takes no type of file, and a scan does little but watch new folders.
    const scanner: DiskScanner = new DiskScanner({ root, spec: { filetypes: [] } }, root, true, (path) =>
      this.#note(path && scanner.isIgnored(path) ? undefined : 'files'),
    );
    this.#scanner = scanner;
    // A view may have read a folder before it was watched.
    this.#scanned = scanner.start().then(() => this.#note('files'), logFailure('Watching the files'));
  }

  #note(news?: Events['disk.changed']): void {
    if (news) this.#news.add(news);
    if (!this.#isDue) setTimeout(() => void this.#tell(), SETTLE_MS).unref();
    this.#isDue = true;
  }

  /** New folders are watched first, so that whatever a view does not see yet brings another event. */
  async #tell(): Promise<void> {
    await this.#scanned;
    this.#isDue = false;
    const news = [...this.#news];
    this.#news.clear();
    await (this.#scanned = Promise.resolve(this.#scanner?.changes(performance.now())).catch(
      logFailure('Watching the files'),
    ));
    if (this.#root) for (const kind of news) this.#emit('disk.changed', kind);
  }
}
