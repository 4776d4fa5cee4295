// Judges each git that one sandboxed command starts, by its real arguments.
import { code } from '#shared/rule-words.ts';
import type { Repository } from '../../../base/git.ts';
import { displayPath, isInside } from '../../../base/paths.ts';
import { type GitSort, sortGit } from '../../bash-analysis/git/sort.ts';
import { concernAt, folderOf, type GitCaller, type GitConcern, type GitPlace, placeOf, settingOf } from '../concern.ts';
import { settingsSign, signerOf } from '../signing.ts';
import { listen, type Listener } from './listen.ts';
import { sign } from './sign.ts';
import type { Attach, Ending, Request } from './wire.ts';
import { type GitSetup, runWritingGit, usesOwnIndex } from './writing-git.ts';

const MAX_ALIASES = 10;
const MAX_NOTES = 5;
/** These take a file that they cannot see for deleted. */
const STAGES_ALL = /^(add|commit|stash( push| save| create)?)$/;
const NAMES_OTHER_FILE = /^(--global|--system|-f|--file(=.*)?)$/s;

const SIGNING_FAILED =
  "Signing with the user's key failed. If the key needs a passphrase, ask the user to unlock it, or run that git command with outside_sandbox. Do not turn signing off.";

/** The arguments of a git command that the user or a rule has allowed. Those that the text left open are missing. */
export type ApprovedGit = (string | undefined)[];

export interface GuardSetup extends GitSetup, GitCaller {
  /** The repository that the project was in when the command started. */
  own: Repository | undefined;
  /** What the command started with. */
  startingEnv: Request['env'];
  approved: ApprovedGit[];
}

/** Splits as git does: at spaces, outside quotes. */
const wordsOf = (alias: string): string[] =>
  (alias.match(/(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/gs) ?? []).map((word) =>
    word.replace(
      /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/gs,
      (_all, escaped?: string, double?: string, single?: string) =>
        escaped ?? single ?? (double ?? '').replace(/\\(.)/gs, '$1'),
    ),
  );

/** Many a project's install script names its hooks' folder each time. */
function setsWhatIsSet(place: GitPlace, args: string[]): boolean {
  const [name, key = '', value, ...more] = args.filter((word) => word !== '--local');
  const current = place.settings.findLast((setting) => setting.key === key.toLowerCase());
  return name === 'config' && more.length === 0 && current?.scope === 'local' && current.value === value;
}

export class GitGuard {
  readonly #setup: GuardSetup;
  readonly #backups = new Set<string>();
  readonly #notes = new Set<string>();

  constructor(setup: GuardSetup) {
    this.#setup = setup;
  }

  /** What was refused since the last call. The command may have hidden that. */
  takeNotes(): string[] {
    const notes = [...this.#notes];
    this.#notes.clear();
    const more = notes.length > MAX_NOTES ? [`It refused ${notes.length - MAX_NOTES} more git commands.`] : [];
    return [...notes.slice(0, MAX_NOTES), ...more];
  }

  handle(request: Request, attach: Attach, signal: AbortSignal): Promise<Ending> {
    return this.#run(request, attach, signal, MAX_ALIASES);
  }

  async #run(request: Request, attach: Attach, signal: AbortSignal, aliasesLeft: number): Promise<Ending> {
    const setup = this.#setup;
    const { args, cwd, env } = request;
    const changed = Object.keys(env).filter((name) => env[name] !== setup.startingEnv[name]);
    const sorted = sortGit(args, changed);
    const asItIs = { run: [setup.scripts.realGit, ...args] };
    if (sorted.kind === 'reads') return asItIs;
    if (sorted.name.startsWith('config') && args.some((word) => NAMES_OTHER_FILE.test(word))) return asItIs;
    const place = await placeOf(setup.host, folderOf(cwd, sorted), setup.own);
    if (!place) {
      const reason = `${sorted.does}, in a repository that is not the project's`;
      return sorted.kind === 'unknown' ? asItIs : this.#refuse(args, { reason, needsOutside: true });
    }
    if (sorted.kind === 'unknown') {
      const alias = aliasesLeft > 0 ? settingOf(place, `alias.${sorted.name.toLowerCase()}`) : undefined;
      if (!alias) return asItIs;
      const rest = args.slice(sorted.nameAt + 1);
      // Run by git, the alias would find the real git first on its PATH.
      if (alias.startsWith('!'))
        return {
          run: ['/bin/sh', '-c', `${alias.slice(1)}${rest.length > 0 ? ' "$@"' : ''}`, 'sh', ...rest],
          cwd: place.repository.top,
        };
      const expanded = [...args.slice(0, sorted.nameAt), ...wordsOf(alias), ...rest];
      return this.#run({ ...request, args: expanded }, attach, signal, aliasesLeft - 1);
    }
    if (setsWhatIsSet(place, args)) return { status: 0 };

    const concern = await concernAt({ ...setup, backups: this.#backups }, place, sorted);
    if (concern && (concern.needsOutside || !this.#isApproved(args, sorted))) return this.#refuse(args, concern);
    const { unhidden, changedFile } = await this.#hiddenFiles(place);
    const hindrance = !usesOwnIndex(request, place)
      ? 'uses an index of its own'
      : changedFile &&
        STAGES_ALL.test(sorted.name) &&
        `cannot see the changes in ${code(changedFile)}, which is hidden`;
    if (hindrance) return this.#refuse(args, { reason: `${sorted.does}, and ${hindrance}`, needsOutside: true });

    const stashes = async () =>
      sorted.name === 'stash store'
        ? ((await place.query('rev-list', '-g', 'refs/stash', '--'))?.split('\n') ?? [])
        : [];
    const earlier = await stashes();
    const signing = await this.#offerSigning(place, sorted);
    const call = { ...request, sorted, place, unhidden, signingEnv: signing?.env };
    const status = await runWritingGit(setup, call, attach, signal).finally(() => signing?.close());
    const [latest] = await stashes();
    if (status === 0 && latest && !earlier.includes(latest)) this.#backups.add(latest);
    return { status };
  }

  async #offerSigning({ settings, repository: { top } }: GitPlace, { name }: GitSort): Promise<Listener | undefined> {
    const { host, sandbox, git } = this.#setup;
    const signer = settingsSign(settings, name) && (await signerOf(host, settings));
    if (!signer) return undefined;
    return listen(sandbox.toolFolder, async ({ args }, attach, signal) => {
      const status = await sign(signer, { args, top, env: git.env }, attach, signal);
      if (status !== 0) this.#notes.add(SIGNING_FAILED);
      return { status };
    });
  }

  #isApproved(args: string[], { does }: GitSort): boolean {
    return this.#setup.approved.some(
      (words) =>
        words.length === args.length &&
        words.every((word, at) => word === undefined || word === args[at]) &&
        sortGit(words.map((word) => word ?? 'unknown')).does === does,
    );
  }

  /** Of the tracked paths that the sandbox hides, git may see those that hold nothing but what it has already. */
  async #hiddenFiles({ repository: { top }, query }: GitPlace) {
    const unhidden: string[] = [];
    let changedFile: string | undefined;
    for (const path of this.#setup.confinement.hidden.filter((one) => isInside(top, one))) {
      const pathspec = `:(top,literal)${displayPath(top, path)}`;
      if (!(await query('ls-files', '--', pathspec))) continue;
      if ((await query('status', '--porcelain', '-unormal', '--ignored', '--', pathspec)) === '') unhidden.push(path);
      else changedFile = displayPath(top, path);
    }
    return { unhidden, changedFile };
  }

  #refuse(args: string[], { reason, needsOutside }: GitConcern): Ending {
    const way = needsOutside ? 'with outside_sandbox' : 'by itself, written out in full';
    const note = `The sandbox refused ${code(['git', ...args].join(' '))}, which ${reason}. To have the user asked, run that git command ${way}.`;
    this.#notes.add(note);
    return { status: 128, message: 'This needs consent, so the sandbox refused it.' };
  }
}
