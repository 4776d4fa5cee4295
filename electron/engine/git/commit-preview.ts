// Works out what a command would commit, by staging the same files in a rehearsal.
import type { CommitPreview } from '#shared/api/git.ts';
import { repositoryOf } from '../../base/git.ts';
import { type GitArguments, readArguments } from '../bash-analysis/git/arguments.ts';
import { optionTable } from '../bash-analysis/programs/options.ts';
import type { Step } from '../bash-analysis/steps.ts';
import { folderOf } from './concern.ts';
import type { Git, WorkTree } from './work-tree.ts';

const ADD_OPTIONS = optionTable('-Aufv --all --update --force --verbose');
const COMMIT_OPTIONS = optionTable(
  '-aeinoqsv -m= -F= -C= -c= -t= -S? --all --include --only --amend --message= --file= --fixup= --squash= --author= --date=',
  '--trailer= --cleanup= --reuse-message= --no-edit --no-verify --quiet --signoff --gpg-sign? --no-gpg-sign --allow-empty',
);

const wordsOf = ({ args, nature }: Step) => args.slice((nature?.git?.nameAt ?? 0) + 2);

/** Not `git add`, which would start git in each submodule. */
async function stage(git: Git, cwd: string, pathspecs: string[], untracked: string[] = []): Promise<void> {
  const listing = await git(['ls-files', '-z', '--full-name', '--modified', ...untracked, '--', ...pathspecs], { cwd });
  await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: listing });
}

async function rehearseAdd(git: Git, cwd: string, args: GitArguments): Promise<void> {
  if (args.operands.length === 0 && !args.has('-A', '--all', '-u', '--update')) return;
  const others = args.has('-f', '--force') ? ['--others'] : ['--others', '--exclude-standard'];
  await stage(git, cwd, args.operands.length > 0 ? args.operands : [':/'], args.has('-u', '--update') ? [] : others);
}

async function rehearseCommit(git: Git, cwd: string, args: GitArguments, head: string): Promise<void> {
  if (args.has('-a', '--all')) return stage(git, cwd, [':/']);
  if (args.operands.length === 0) return;
  if (args.has('-i', '--include')) return stage(git, cwd, args.operands);
  const named = await git(['ls-files', '-z', '--full-name', `--with-tree=${head}`, '--', ...args.operands], { cwd });
  await git(['read-tree', '--reset', '-i', head]);
  await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: named });
}

/** Nothing, unless one of the steps commits in this repository. Of several commits, it shows the first. */
export async function previewCommit(tree: WorkTree, steps: Step[]): Promise<CommitPreview | undefined> {
  const isCommit = (step: Step) => step.nature?.git?.name === 'commit';
  const folderIn = async ({ cwd, nature }: Step) => {
    const folder = cwd && nature?.git && folderOf(cwd, nature.git);
    return folder && (await repositoryOf(tree.host, folder))?.gitDir === tree.repository.gitDir ? folder : undefined;
  };
  const commit = steps.find(isCommit);
  const commitFolder = commit && (await folderIn(commit));
  if (!commit || !commitFolder) return undefined;

  return tree.rehearse(async (git) => {
    let isUncertain = steps.filter(isCommit).length > 1;
    const read = (step: Step, table: typeof ADD_OPTIONS) => {
      const words = wordsOf(step);
      const args = readArguments(
        words.map(({ text }) => text),
        table,
      );
      if (args.unknown || words.some(({ known, text }) => !known && args.operands.includes(text))) isUncertain = true;
      return args;
    };
    for (const step of steps.slice(0, steps.indexOf(commit))) {
      const folder = step.nature?.git?.name === 'add' && (await folderIn(step));
      if (folder) await rehearseAdd(git, folder, read(step, ADD_OPTIONS));
      else if (step.concern && step.nature?.git?.kind !== 'reads') isUncertain = true;
    }
    const [args, head] = [read(commit, COMMIT_OPTIONS), await tree.head()];
    await rehearseCommit(git, commitFolder, args, head);
    const files = (await tree.diff(git, ['--cached', head, '--'])).map(({ before: _, after: __, ...file }) => file);
    return { files, amends: args.has('--amend'), isUncertain };
  });
}
