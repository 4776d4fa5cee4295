import { join } from 'node:path';
import { countOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import { runGit } from '../../../base/git.ts';
import { logFailure } from '../../../base/log.ts';
import { branchOf } from '../../files/git-head.ts';
import type { Turn } from '../turn.ts';

/** In a repository so large that this is not enough, the branch will do. */
const WAIT_MS = 1500;
const MAX_FILES = 15;

/** The branch and what is uncommitted, which would otherwise cost the model its first step. Nothing outside a repository. */
export async function gitNews(turn: Turn): Promise<string | undefined> {
  const { root, git, gate } = turn.services;
  const branch = branchOf(root);
  if (!branch) return undefined;
  const args = ['status', '--short', '--no-renames', '--untracked-files=normal', '--', '.'];
  const settings = {
    'core.quotePath': 'false',
    'color.status': 'false',
    'status.relativePaths': 'true',
    'status.branch': 'false',
  };
  const result = await runGit(git, args, { ms: WAIT_MS, signal: turn.signal, settings }).catch(
    logFailure('git status'),
  );
  const opening = `Git: on ${visible(branch)}`;
  if (result?.status !== 0) return `${opening}.`;

  const lines = result.stdout.toString().split('\n').filter(Boolean);
  if (lines.length === 0) return `${opening}, with nothing uncommitted.`;
  const isShown = (line: string) =>
    gate.mayReveal('ls', join(root, line.slice(3).replace(/^"|"$/g, '')), 'names', turn.actor());
  const shown = lines.slice(0, MAX_FILES).filter(isShown);
  const more = lines.length > shown.length ? [`… and ${countOf(lines.length - shown.length, 'more path')}`] : [];
  return [`${opening}. Uncommitted:`, ...shown, ...more].join('\n');
}
