// Sorts a git command line: from a command's text beforehand, and from the real arguments when git is started.
import { code } from '#shared/rule-words.ts';
import { optionTable } from '../programs/options.ts';
import { readArguments } from './arguments.ts';
import { BRANCH_RULES } from './branch-rules.ts';
import { COMMIT_RULES } from './commit-rules.ts';
import { asks, type GitAction, type GitRule, READS } from './kinds.ts';
import { OTHER_RULES } from './other-rules.ts';

const RULES = new Map(Object.entries({ ...COMMIT_RULES, ...BRANCH_RULES, ...OTHER_RULES }));

const GLOBAL_WITH_VALUE = /^(-C|-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source|--super-prefix)$/;
const HARMLESS_GLOBAL =
  /^(-P|--no-pager|--no-optional-locks|--no-replace-objects|--no-advice|--(literal|glob|noglob|icase)-pathspecs)$/;
const HARMLESS_SETTING =
  /^((user|author|committer)\.(name|email)|(color|advice)\.[\w.]+|core\.(quotepath|autocrlf|safecrlf|longpaths|editor|pager|commentchar)|merge\.conflictstyle)=|^(submodule\.recurse|gc\.auto|core\.(fsmonitor|usebuiltinfsmonitor)|maintenance\.auto)=(0|false)$/i;
const STEERS_GIT = /^GIT_(DIR|COMMON_DIR|WORK_TREE|OBJECT_DIRECTORY|NAMESPACE|CONFIG_(COUNT|PARAMETERS|GLOBAL))$/;
/** The switches of husky, pre-commit, lefthook and overcommit. */
const SKIPS_HOOKS =
  /^(HUSKY|HUSKY_SKIP_HOOKS|SKIP|LEFTHOOK|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)$/;
/** Options whose abbreviations are followed, since they change what a command is. */
const DECISIVE = '--amend --hard --force --rebase --no-verify --unset --upload-pack --prune-tags --refmap'.split(' ');

export interface GitSort extends GitAction {
  /** Such as `commit` or `stash pop`. Empty for `git --version`. */
  name: string;
  /** Where the name starts among the words. */
  nameAt: number;
  /** The values of `-C`, each relative to the one before. */
  folders: string[];
}

function readGlobals(words: string[]) {
  const folders: string[] = [];
  let concern: string | undefined;
  let nameAt = 0;
  for (let word = words[0]; word?.startsWith('-'); word = words[++nameAt]) {
    const value = GLOBAL_WITH_VALUE.test(word) ? (words[++nameAt] ?? '') : '';
    if (word === '-C') folders.push(value);
    else if (word === '-c' && /^core\.hookspath\b/i.test(value)) concern ??= "skips the repository's hooks";
    else if (word === '-c' ? !HARMLESS_SETTING.test(value) : !HARMLESS_GLOBAL.test(word))
      concern ??= `overrides git's settings with ${code(word === '-c' ? value.replace(/=.*/s, '') : word)}`;
  }
  return { folders, concern, nameAt };
}

/** A further reason to ask. It holds whatever the repository's state is, so `loses` is dropped. */
function alsoAsks({ loses: _loses, ...action }: GitAction, reason: string, needsOutside?: boolean): GitAction {
  if (action.kind === 'remote-write') return action;
  const does = action.kind === 'reads' ? reason : `${action.does}, and ${reason}`;
  return { ...action, ...asks(does), ...(needsOutside && { needsOutside }) };
}

function applyRule({ action, options = [], risky = {} }: GitRule, words: string[]): GitAction {
  const riskyNames = Object.keys(risky);
  const table = optionTable(...options, ...riskyNames);
  const args = readArguments(words, table, [...riskyNames, ...DECISIVE]);
  const plain = typeof action === 'function' ? action(args) : action;
  if (args.unknown === '--help' || (words.length === 1 && words[0] === '-h')) return READS;
  const reason = Object.entries(risky).find(([name]) => args.has(name))?.[1];
  const sorted = {
    ...plain,
    ...(args.value('-F', '--file', '--pathspec-from-file') === '-' && { readsInput: true }),
    ...(table.has('--gpg-sign') && args.has('-S', '--gpg-sign') && { signs: true }),
  };
  // "Makes a tag" would be wrong for `git tag -d`, while "makes a commit" still holds for `--no-verify`.
  if (reason) return alsoAsks(/^(skips|leaves)/.test(reason) ? sorted : { ...sorted, kind: 'reads' }, reason);
  if (args.unknown && (plain.kind === 'everyday' || plain.loses))
    return alsoAsks(sorted, `has the option ${code(args.unknown)}`, true);
  return sorted;
}

function variablesConcern(variables: string[], { kind }: GitAction): string | undefined {
  const steering = variables.find((name) => STEERS_GIT.test(name));
  if (steering) return `overrides git's settings with ${code(steering)}`;
  return kind === 'everyday' || kind === 'asks'
    ? variables.filter((name) => SKIPS_HOOKS.test(name)).map((name) => `skips hooks through ${code(name)}`)[0]
    : undefined;
}

/** `words` are the arguments, without `git` itself. `variables` names those that the command has set for it. */
export function sortGit(words: string[], variables: string[] = []): GitSort {
  const { folders, nameAt, ...globals } = readGlobals(words);
  const [first = '', second] = words.slice(nameAt);
  const length = RULES.has(`${first} ${second}`) ? 2 : 1;
  const name = words.slice(nameAt, nameAt + length).join(' ');
  const rule = first.includes(' ') ? undefined : RULES.get(name);
  const unknown: GitAction = name ? { kind: 'unknown', does: `runs ${code(`git ${name}`)}` } : READS;
  const action = rule ? applyRule(rule, words.slice(nameAt + length)) : unknown;
  const concern = action.kind === 'reads' ? undefined : (globals.concern ?? variablesConcern(variables, action));
  return { ...(concern ? alsoAsks(action, concern, true) : action), name, nameAt, folders };
}
