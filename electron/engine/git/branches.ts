import type { Branch, BranchStatus } from '#shared/api/git.ts';
import { asUser } from './as-user.ts';
import { lineOf, type WorkTree } from './work-tree.ts';

const USUAL_BASES = ['main', 'master', 'trunk', 'develop'];
const MAX_BRANCHES = 2000;

async function refsOf(tree: WorkTree, fields: string[], ...args: string[]): Promise<string[][]> {
  const format = fields.map((field) => `%(${field})`).join('%00');
  const listing = await tree.git(['for-each-ref', `--format=${format}`, ...args], { env: { LC_ALL: 'C' } });
  return listing
    .toString()
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\0'));
}

/** Empty while HEAD is detached. */
const currentRef = (tree: WorkTree) =>
  tree.trees.attempt(['symbolic-ref', '-q', 'HEAD']).then(({ stdout }) => lineOf(stdout));

/** `refs` are those whose moving would change it. */
export async function branchStatus(tree: WorkTree): Promise<BranchStatus & { refs: string[] }> {
  const ref = await currentRef(tree);
  if (!ref) return { refs: [] };
  const branch = ref.replace(/^refs\/heads\//, '');
  const [[upstream, name = '', track = ''] = []] = await refsOf(
    tree,
    ['upstream', 'upstream:short', 'upstream:track'],
    ref,
  );
  if (!upstream) return { branch, refs: [ref] };
  const count = (word: string) => Number(new RegExp(`${word} (\\d+)`).exec(track)?.[1] ?? 0);
  const counts = track === '[gone]' ? undefined : { name, ahead: count('ahead'), behind: count('behind') };
  return { branch, upstream: counts, refs: [ref, upstream] };
}

export async function listBranches(tree: WorkTree): Promise<Branch[]> {
  const order = ['--sort=-committerdate', `--count=${MAX_BRANCHES}`];
  const [local = [], remote = []] = await Promise.all(
    ['refs/heads', 'refs/remotes'].map((kind) => refsOf(tree, ['refname:lstrip=2', 'subject'], ...order, kind)),
  );
  const taken = new Set(['HEAD', ...local.map(([name]) => name)]);
  const onlyRemote = remote.filter(([name = '']) => !taken.has(name.slice(name.indexOf('/') + 1)));
  return [...local, ...onlyRemote].map(([name = '', subject = ''], at) => ({
    name,
    subject,
    isRemote: at >= local.length,
  }));
}

/** Where the branch left the nearest of the usual main branches. On one of those, that is where it left its remote. */
export async function branchBase(tree: WorkTree): Promise<{ base: string; baseName: string }> {
  const patterns = [
    'refs/remotes/*/HEAD',
    ...USUAL_BASES.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`]),
  ];
  const [own, refs] = await Promise.all([currentRef(tree), refsOf(tree, ['refname', 'symref'], ...patterns)]);
  const candidates = [];
  for (const ref of new Set(refs.map(([name = '', target]) => target || name))) {
    const found = ref === own ? undefined : await tree.trees.attempt(['merge-base', 'HEAD', ref]);
    if (found?.status !== 0) continue;
    const base = lineOf(found.stdout);
    const distance = Number(lineOf(await tree.git(['rev-list', '--count', `${base}..HEAD`])));
    candidates.push({ base, distance, baseName: ref.replace(/^refs\/\w+\//, '') });
  }
  const [nearest] = candidates.sort((one, other) => one.distance - other.distance);
  if (!nearest) throw new Error('This branch has no base: there is no other main branch, here or on a remote.');
  return { base: nearest.base, baseName: nearest.baseName };
}

/** Uncommitted changes come along. Git refuses where they, or an ignored file, would be overwritten. */
export async function switchBranch(
  tree: WorkTree,
  { name, kind }: { name: string; kind: 'local' | 'remote' | 'new' },
  signal: AbortSignal,
): Promise<void> {
  const target = { new: [`--create=${name}`], local: ['--no-guess', '--', name], remote: ['--track', '--', name] }[
    kind
  ];
  await asUser(tree, signal)(['switch', '--quiet', '--no-overwrite-ignore', ...target]);
}
