// What a command does, where it is not proved harmless but its words tell.
import { probe } from '../../base/system-errors.ts';
import { programName } from './command-match.ts';
import { sortGit } from './git/sort.ts';
import { outsideNeedOf } from './outside.ts';
import { locate } from './programs/call.ts';
import type { Arg, Nature } from './steps.ts';
import { taskOf } from './tasks.ts';

/** The git commands that leave the working files as they are. */
const GIT_LEAVES_FILES = /^(add|commit|branch|tag|fetch|push|config|remote|update-index|hash-object|write-tree|init)\b/;
const GIT_STAGES = /^(makes a branch|unstages changes|stops tracking files)$/;

/** Formatters and linters that rewrite files when told so, then those that do unless told not to. */
const FIXES =
  / (--write|--fix|--fix-only|--apply|--in-place)[ =]|^(gofmt|gofumpt|goimports|prettier) (\S+ )*-w |^clang-format (\S+ )*-i /;
const IN_PLACE = /^(sed|perl) (\S+ )*(-[a-zA-Z]*i|--in-place)/;
const FORMATS = /^(black|isort|oxfmt|rustfmt|(cargo|go|deno|terraform) fmt|(ruff|dart|mix|dotnet) format) /;
const ONLY_CHECKS = / (--check|-check|--check-only|--diff|--check-formatted|--verify-no-changes) /;

function gitNature(args: Arg[], settings: Arg[], cwd: string | undefined): Nature {
  const words = args.slice(1).map(({ text }) => text);
  const sorted = sortGit(
    words,
    settings.map(({ text }) => text.replace(/=.*/s, '')),
  );
  const { kind, does, name, folders } = sorted;
  const folder = cwd && probe(() => folders.reduce(locate, cwd));
  const isRemote = kind === 'remote-read' || kind === 'remote-write';
  const onlyReads = kind === 'reads' || (kind === 'remote-read' && !/^(pull|clone|submodule|lfs)/.test(name));
  const leavesFiles = onlyReads || GIT_LEAVES_FILES.test(name) || GIT_STAGES.test(does);
  return {
    does: kind === 'reads' ? undefined : does,
    needs: isRemote ? kind : undefined,
    editsFiles: !leavesFiles && kind !== 'unknown',
    git: { ...sorted, words, folder },
  };
}

export function natureOf(args: Arg[], settings: Arg[], cwd: string | undefined): Nature {
  const name = programName(args[0]?.text ?? '');
  if (name === 'git') return gitNature(args, settings, cwd);
  const task = taskOf(args);
  const line = `${[...(task?.words ?? [name]), ...args.slice(1).map(({ text }) => text)].join(' ')} `;
  const editsFiles =
    name === 'patch' || IN_PLACE.test(line) || FIXES.test(line) || (FORMATS.test(line) && !ONLY_CHECKS.test(line));
  return { does: task?.does, editsFiles, ...outsideNeedOf(args) };
}
