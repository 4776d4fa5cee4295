// The small shell scripts through which git reaches the engine, and through which git's programs get back.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { quoteWord } from '#shared/command-pattern.ts';
import { resolvePath } from '../../../base/paths.ts';
import { ALWAYS_READING } from '../../bash-analysis/git/other-rules.ts';
import type { Substitute } from '../../sandbox/confinement.ts';

/** Beside this module, as source and when bundled. */
const CLIENT = join(import.meta.dirname, `git-client${extname(import.meta.filename)}`);

/** What the sandbox has to show for the client to run. An archive can only be shown whole. */
export const CLIENT_PATHS = [dirname(process.execPath), import.meta.dirname.replace(/(?<=\.asar)\/.*/, '')];

/** Some programs put /usr/bin first on the PATH, lint-staged among them. A git from elsewhere may not work if moved. */
const SYSTEM_GIT = '/usr/bin/git';

export interface Scripts {
  /** Runs its arguments back in the command that called git. */
  back: string;
  /** Stands in for the hook that it is named after. */
  hook: string;
  /** The folder in which git looks for itself. */
  execPath: string;
  /** Stands in for gpg and ssh-keygen. */
  sign: string;
  /** Where a command finds the real git, given the `substitutes`. */
  realGit: string;
  substitutes: Substitute[];
}

const client = (role: string) =>
  `LATHE_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 exec ${quoteWord(process.execPath)} ${quoteWord(CLIENT)} ${role} "$@"`;

/**
 * lint-staged asks in just these words where the repository is, to keep a patch there, and fails if it cannot. It is
 * given a folder under /tmp instead.
 */
const forLintStaged = (git: string) => `
case $* in '-c submodule.recurse=false rev-parse '*--absolute-git-dir)
  found=$(${git} "$@") || exit
  printf '%s\\n' "$found" | sed '$d'
  exec mktemp -d /tmp/lint-staged.XXXXXX
esac`;

/** To compare a file, Git LFS stores a copy of it, and cannot do that in a repository that is read-only. */
const FOR_LFS = `case " $* " in *' status '* | *' diff '* | *' diff-'*) set -- -c "lfs.storage=\${TMPDIR:-/tmp}/lathe-lfs" "$@" ;; esac`;

/** Reading, and work in a scratch repository, go straight to git: a test suite may do either thousands of times. */
const shim = (git: string) => `
case \${0##*/} in git-*) exec ${git} "\${0##*/git-}" "$@" ;; esac
${forLintStaged(git)}
needs_engine() (
  while :; do
    case $1 in
      -C) CDPATH= cd -P -- "\${2:-.}" || exit; shift 2 ;;
      -c | --work-tree | --namespace) shift 2 ;;
      --git-dir) export GIT_DIR="$2"; shift 2 ;;
      --git-dir=*) export GIT_DIR="\${1#*=}"; shift ;;
      -*) shift ;;
      '' | init | clone | ls-remote | ${ALWAYS_READING.join(' | ')}) exit 1 ;;
      *) break ;;
    esac
  done
  store=$(${git} rev-parse --git-common-dir) && [ ! -w "$store" ]
)
if [ "$LATHE_GIT_SOCKET" ] && needs_engine "$@" 2>/dev/null; then ${client('git')}; fi
${FOR_LFS}
exec ${git} "$@"`;

/** A hook cannot write beside the message's file, so it works on a copy, which comes back as its output. */
const WITH_MESSAGE = `hook=$1; shift
copy=$(mktemp -d "\${TMPDIR:-/tmp}/message.XXXXXX")/COMMIT_EDITMSG && cat >"$copy" || exit
"$hook" "$copy" "$@" >&2 </dev/null; status=$?
cat "$copy"; rm -rf "\${copy%/*}"; exit $status`;

const hook = (back: string) => `
hook=$LATHE_GIT_HOOKS/\${0##*/}
case $0 in
  *-msg)
    file=$1; shift
    ${back} /bin/sh -c ${quoteWord(WITH_MESSAGE)} sh "$hook" "$@" <"$file" >"$file.new" && exec mv "$file.new" "$file"
    rm -f "$file.new"; exit 1 ;;
  *) exec ${back} /bin/sh -c 'exec "$@" >&2' sh "$hook" "$@" ;;
esac`;

/** git starts itself in each submodule, and would there obey settings that any command can write. */
const innerGit = (git: string, back: string) => `
[ "$GIT_DIR" = "$LATHE_GIT_DIR" ] && exec ${git} "$@"
exec ${back} git "$@"`;

/** ssh-keygen is given a file, and leaves the signature beside it. With -C, no link is written through. */
const SIGN = `
case " $* " in
  ' -Y sign '*) for file; do :; done; set -C; exec <"$file" >"$file.sig" ;;
  *' -bsau '*) ;;
  *) exit 1 ;;
esac
${client('sign')}`;

/** `folder` is read-only in the sandbox, and its `bin` is first on the PATH there. */
export function installScripts(folder: string, program: string): Scripts {
  const [standIn, moved] = [join(folder, 'bin/git'), join(folder, 'git/real/git')];
  const isMoved = process.platform === 'linux' && resolvePath('/', program) === SYSTEM_GIT;
  const substitutes = [
    { source: SYSTEM_GIT, target: moved, isWritable: false },
    { source: standIn, target: SYSTEM_GIT, isWritable: false },
  ];
  const scripts = {
    realGit: isMoved ? moved : program,
    substitutes: isMoved ? substitutes : [],
    sign: join(folder, 'git/sign'),
    back: join(folder, 'git/back'),
    hook: join(folder, 'git/hook'),
    execPath: join(folder, 'git/core'),
  };
  const [git, back] = [quoteWord(program), quoteWord(scripts.back)];
  const files = {
    [scripts.back]: client('back'),
    [scripts.hook]: hook(back),
    [join(scripts.execPath, 'git')]: innerGit(git, back),
    [scripts.sign]: SIGN,
    [standIn]: shim(quoteWord(scripts.realGit)),
    // A mount needs a file to land on.
    [moved]: 'exit 127',
  };
  for (const [file, text] of Object.entries(files)) {
    if (existsSync(file)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  }
  return scripts;
}
