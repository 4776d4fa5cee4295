import { z } from 'zod';
import type { ChangedFile, FileChangeSummary, FileSides } from '../changes.ts';
import { request } from './define.ts';

export type GitScope = 'uncommitted' | 'branch';

/** How the files on disk differ from a commit. */
export interface GitChanges {
  /** The id of that commit or, before the first one, of the empty tree. */
  base: string;
  /** The branch that it was taken from. */
  baseName?: string;
  files: ChangedFile[];
  /** How many untracked files are installed dependencies, or past the limit. */
  unlisted: number;
  /** Those that have changed. Their files are not listed. */
  submodules: string[];
}

export interface BranchStatus {
  /** Absent while HEAD is detached. */
  branch?: string;
  upstream?: { name: string; ahead: number; behind: number };
}

export interface Branch {
  name: string;
  /** It is on a remote, and has no local branch yet. */
  isRemote: boolean;
  subject: string;
}

export interface CommitPreview {
  files: FileChangeSummary[];
  /** The files are added to those of the last commit. */
  amends: boolean;
  /** Something in the command may change what it holds. */
  isUncertain: boolean;
}

/** Without a chat, the user's own folder is meant. */
const place = z.object({ chatId: z.string().optional() });
const base = z.string().regex(/^[\da-f]{40,64}$/);
/** A file can be deleted for git and still lie on disk, if it was taken out of the index and is ignored now. */
const file = z.object({
  path: z.string(),
  from: z.string().optional(),
  status: z.enum(['added', 'changed', 'deleted']),
});

/** With `text`, only the hunks that this text has. A file that is no longer at `revision` is refused. */
const chosenFile = file.extend({ revision: z.string(), text: z.string().optional() });
export type ChosenFile = z.infer<typeof chosenFile>;
const chosen = place.extend({ files: z.array(chosenFile).min(1, 'Choose a file to commit.') });

export const gitRequests = {
  /** `disk.changed` now tells of this workspace's repository and, with `files`, of its files. */
  'disk.follow': request(place.extend({ files: z.boolean() })).returns<void>(),
  'git.changes': request(place.extend({ scope: z.enum(['uncommitted', 'branch']) })).returns<GitChanges>(),
  'git.sides': request(place.extend({ base, ...file.shape })).returns<FileSides>(),
  /** Puts a file back as `base` has it, or only so far as leaves `text`. Gives its id in the chat's history. */
  'git.revert': request(chosenFile.extend({ chatId: z.string(), base })).returns<number>(),
  'git.openInEditor': request(place.extend({ path: z.string() })).returns<void>(),
  'git.draftMessage': request(chosen).returns<string>(),
  /** Gives the new commit's short id. What git and the hooks print comes as `git.output`. */
  'git.commit': request(chosen.extend({ message: z.string().trim().min(1, 'Write a message.') })).returns<string>(),
  /** Ends the commit or the switch that is under way, with its hooks. */
  'git.stop': request(z.void()).returns<void>(),
  /** What a command of the model's would commit. Nothing, if it makes no commit in the project. */
  'git.previewCommit': request(z.object({ chatId: z.string(), command: z.string(), folder: z.string() })).returns<
    CommitPreview | undefined
  >(),
  /** Nothing outside a repository. */
  'git.status': request(place).returns<BranchStatus | undefined>(),
  /** The latest first. */
  'git.branches': request(place).returns<Branch[]>(),
  'git.switch': request(
    place.extend({ name: z.string().min(1), kind: z.enum(['local', 'remote', 'new']) }),
  ).returns<void>(),
};

export interface GitEvents {
  'disk.changed': 'files' | 'repository';
  'git.output': string;
}
