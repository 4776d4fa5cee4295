import { programName } from './command-match.ts';
import type { Arg } from './steps.ts';

const set = (...lines: string[]) => new Set(lines.flatMap((line) => line.split(' ')));

/** Programs that do one job whatever their arguments. */
const SINGLE_PURPOSE = set(
  'mkdir touch tsc eslint oxlint oxfmt prettier stylelint jest vitest mocha ava pytest mypy pyright pylint flake8',
  'black isort gofmt rustfmt rspec rubocop phpunit phpstan shellcheck ctest clang-format',
);

/** Programs whose first operand says what they do. */
const WITH_SUBCOMMANDS = set(
  'git npm pnpm yarn bun npx bunx deno cargo go make just task uv poetry pipenv pip pip3 bundle rake composer mix',
  'dotnet swift gradle gradlew mvn mvnw docker gh kubectl terraform ruff biome playwright vite next turbo nx flutter dart',
);

/** After these, one more word is needed to name the kind. */
const GROUPS = set('run run-script exec compose pr issue workspace stash remote mod tool pip');

/** Words that destroy, publish, change settings or run whatever follows. */
const NEVER_BROAD = set(
  'push reset clean checkout restore rm rmi branch tag rebase config bisect submodule filter-branch gc prune update-ref',
  'drop clear publish unpublish delete destroy apply api dlx x eval env shell node python python3 ruby bash sh tsx ts-node',
  'clone fetch pull difftool mergetool worktree merge rimraf container system volume',
);

/** With other arguments, these would fetch and run any package. */
const FETCHES = set('install i add get require create init');

/** The leading words that name a command's kind, such as `npm test`. Undefined when only its exact words are safe. */
export function kindOf(args: Arg[]): Arg[] | undefined {
  const [program = '', first = '', second = ''] = args.map((arg) => arg.text);
  const name = programName(program);
  const isName = (word: string) => /^[a-z@][\w:@/.-]*$/i.test(word) && !NEVER_BROAD.has(word);
  if (SINGLE_PURPOSE.has(name)) return args.slice(0, 1);
  if (/^python[\d.]*$/.test(name)) {
    return first === '-m' && (SINGLE_PURPOSE.has(second) || second === 'unittest') ? args.slice(0, 3) : undefined;
  }
  if (!WITH_SUBCOMMANDS.has(name) || !isName(first)) return undefined;
  if (name !== 'git' && (FETCHES.has(first) || (GROUPS.has(first) && FETCHES.has(second)))) return undefined;
  if (!GROUPS.has(first)) return args.slice(0, 2);
  // What follows `run` is a script's name for a JavaScript package manager, and any program for the others.
  const runsPrograms = first === 'exec' || (first === 'run' && !['npm', 'pnpm', 'yarn', 'bun'].includes(name));
  const namesKind = runsPrograms ? SINGLE_PURPOSE.has(second) : isName(second) && !GROUPS.has(second);
  return namesKind ? args.slice(0, 3) : undefined;
}
