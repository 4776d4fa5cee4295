import type { WorkspaceContext } from '../../base/context.ts';
import { isInside } from '../../base/paths.ts';
import type { GitCaller } from '../git/concern.ts';
import type { ApprovedGit } from '../git/guard/guard.ts';
import type { Policy } from './policy.ts';
import { isProtected } from './protected-paths.ts';
import { denyRuleOn } from './rules.ts';

interface GitRequest {
  context: WorkspaceContext;
  chatId: string;
  /** With its `protectedPlaces`. */
  policy: Policy;
}

/** What the rules leave to git in a chat's sandbox. */
export const gitCallerOf = ({ context, chatId, policy }: GitRequest): GitCaller => ({
  host: context,
  chatId,
  mayWrite: (path) =>
    isInside(policy.root, path) &&
    !isProtected(path, policy.root, policy.protectedPlaces) &&
    !denyRuleOn(policy, 'bash', path, 'write'),
});

export const gitAccessOf = (request: GitRequest & { project: string; approvedGit?: ApprovedGit[] }) => ({
  ...gitCallerOf(request),
  approved: request.approvedGit ?? [],
  isProjectWritable: request.project === 'writable',
});
