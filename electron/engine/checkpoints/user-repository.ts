import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type GitHost, gitText, type Repository, repositoryOf, runGit } from '../../base/git.ts';
import { userFolders } from '../../base/locations.ts';
import { logFailure } from '../../base/log.ts';
import { probe } from '../../base/system-errors.ts';
import { ignoreFilter } from '../files/ignore-rules.ts';
import { ALWAYS_REBUILT, type IgnoreRules } from './coverage.ts';

interface Facts {
  repository?: Repository;
  /** The global ignore file, then `info/exclude`. */
  excludeFiles: string[];
  tracked: string[];
}

const NO_REPOSITORY: Facts = { excludeFiles: [], tracked: [] };

/** What the user's git says about the project. It is asked again only when its index has changed. */
export class UserRepository {
  readonly #host: GitHost;
  #facts = NO_REPOSITORY;
  #stamp?: string;

  constructor(host: GitHost) {
    this.#host = host;
  }

  async locate(): Promise<Repository | undefined> {
    return (await this.#current()).repository;
  }

  async ignoreRules(): Promise<IgnoreRules> {
    const { root } = this.#host;
    const { repository, excludeFiles, tracked } = await this.#current();
    const hides = ignoreFilter(repository?.top ?? root, root, ['.gitignore'], excludeFiles);
    return { tracked, isIgnored: (name, isFolder) => hides(join(root, name), isFolder) };
  }

  /** Tracked files that git may store with other bytes of the same length. */
  convertedFiles(): Promise<string[]> {
    return this.#list(['--', '.', ':(exclude,attr:!filter !ident !working-tree-encoding)']);
  }

  async #current(): Promise<Facts> {
    const stampOf = () => {
      const index = join(this.#facts.repository?.gitDir ?? join(this.#host.root, '.git'), 'index');
      const stats = probe(() => statSync(index));
      return `${stats?.ino} ${stats?.ctimeMs}`;
    };
    const stamp = stampOf();
    if (stamp !== this.#stamp) {
      // A damaged repository must not cost the project its snapshots.
      this.#facts = (await this.#ask().catch(logFailure("Reading the project's repository"))) ?? NO_REPOSITORY;
      this.#stamp = stamp;
    }
    return this.#facts;
  }

  async #ask(): Promise<Facts> {
    const { root } = this.#host;
    const repository = await repositoryOf(this.#host);
    if (!repository) return NO_REPOSITORY;
    const { top, commonDir } = repository;
    const [setting, tracked] = await Promise.all([
      runGit(this.#host, ['config', '--type=path', 'core.excludesFile']),
      this.#list(['--cached', '--ignored', '--exclude-standard', ...ALWAYS_REBUILT.map((name) => `--exclude=${name}`)]),
    ]);
    const global =
      setting.stdout.toString().trim() || join(userFolders(await this.#host.environment()).config, 'git/ignore');
    const excludeFiles = [resolve(top, global), join(commonDir, 'info/exclude')];
    // A project that a repository further up ignores, as one of dotfiles does, is no part of that repository.
    if (ignoreFilter(top, top, ['.gitignore'], excludeFiles)(root, true)) return { excludeFiles: [], tracked };
    return { repository, excludeFiles, tracked };
  }

  async #list(args: string[]): Promise<string[]> {
    return (await gitText(this.#host, ['ls-files', '-z', ...args])).split('\0').slice(0, -1);
  }
}
