// Where git's settings send it for hooks and for more settings. The user's own git would run what is written there.
import { basename, dirname, join } from 'node:path';
import { type GitHost, gitSettings, includedFiles, repositoryOf, settingPath } from '../../base/git.ts';
import { linksIn } from '../../base/links.ts';
import { userFolders } from '../../base/locations.ts';
import { logFailure } from '../../base/log.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { stampOf } from '../config/file.ts';
import { gitConfigFile } from '../files/git-head.ts';
import { withTarget } from './protected-paths.ts';

const HOOK_NAMES = [
  'applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit',
  'pre-rebase post-checkout post-merge pre-push pre-auto-gc post-rewrite post-index-change reference-transaction',
  'sendemail-validate',
].flatMap((line) => line.split(' '));

function hookPlaces(folder: string, root: string): string[] {
  // husky's stubs lie in `_`, and run the scripts of the same name beside it.
  const folders = basename(folder) === '_' ? [folder, dirname(folder)] : [folder];
  return folders.flatMap((one) =>
    isInside(one, root)
      ? HOOK_NAMES.map((name) => join(one, name))
      : [one, ...linksIn(one).map(({ target }) => target)],
  );
}

/** Asks git again only when one of its settings files has changed. */
export class GitPlaces {
  readonly #host: GitHost;
  #last: { sources: string[]; stamp: string; places: string[] } | undefined;

  constructor(host: GitHost) {
    this.#host = host;
  }

  async list(): Promise<string[]> {
    const own = gitConfigFile(this.#host.root);
    if (!own) return [];
    const stampOfAll = (files: string[]) => [own, ...[own, ...files].map(stampOf)].join('\n');
    if (!this.#last || this.#last.stamp !== stampOfAll(this.#last.sources)) {
      const found = await this.#find().catch(logFailure("Reading git's settings"));
      if (found) this.#last = { ...found, stamp: stampOfAll(found.sources) };
    }
    const { root } = this.#host;
    return this.#last?.places.filter((place) => !isInside(place, root)).flatMap(withTarget) ?? [];
  }

  async #find() {
    const host = this.#host;
    const repository = await repositoryOf(host);
    if (!repository) return undefined;
    const { top, gitDir } = repository;
    const { home, config } = userFolders(await host.environment());
    const settings = await gitSettings(host, { cwd: top });
    const included = includedFiles(settings, top, home);
    const files = settings.map(({ origin }) => resolvePath(top, origin.replace(/^file:/, '')));
    // A setting may hold on one branch only.
    const mayCome = ['HEAD', 'config.worktree'].map((name) => join(gitDir, name));
    const hooks = settings.findLast(({ key }) => key === 'core.hookspath')?.value;
    return {
      sources: [...new Set([...files, ...included, ...mayCome, join(home, '.gitconfig'), join(config, 'git/config')])],
      places: [...included, ...(hooks ? hookPlaces(settingPath(top, hooks, home), host.root) : [])].filter(
        (place) => place !== '/dev/null',
      ),
    };
  }
}
