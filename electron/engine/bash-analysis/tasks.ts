// The tasks that "Allow all" may offer with any further arguments, each under one name however it is started.
import { code } from '#shared/rule-words.ts';
import { programName } from './command-match.ts';
import type { Arg } from './steps.ts';

const anyOf = (...lines: string[]) => `(?:${lines.flatMap((line) => line.split(' ')).join('|')})`;

const PYTHON_TESTS = anyOf('pytest unittest');
const PYTHON_CHECKS = anyOf('mypy pyright pylint flake8 black isort');
const NODE_TESTS = anyOf('jest vitest mocha ava');
const NODE_CHECKS = anyOf('tsc tsgo vue-tsc eslint oxlint oxfmt prettier stylelint markdownlint markdownlint-cli2');
const OTHER_TESTS = anyOf('rspec phpunit ctest');
const OTHER_CHECKS = anyOf('gofmt gofumpt goimports staticcheck rustfmt rubocop phpstan shellcheck clang-format');
const PYTHON_TOOL = `(?=(?:${PYTHON_TESTS}|${PYTHON_CHECKS}|ruff) )`;
const NODE_TOOL = `(?=(?:${NODE_TESTS}|${NODE_CHECKS}|biome|playwright|vite|next) )`;

const WITH_ONE_VERB = anyOf('cargo go deno dotnet swift mix flutter dart ruff biome playwright vite next terraform');
const CHECK = anyOf('check lint format fmt typecheck clippy vet analyze validate');
const VERB = `(?:${CHECK}|test|build|compile|bench|start|dev)`;
const NAME = String.raw`\w[\w:.-]*`;
/** A subcommand of this name prints something, in any program. */
const REPORT = anyOf('list ls show status view describe search diff logs info count stats help');

/** To these, a word such as `list` is a file, a script or a program. */
const NO_SUBCOMMAND = anyOf(
  String.raw`git gh ssh wsl watch parallel rm rmdir ln tee chmod chown p?kill(?:all)? env xargs eval`,
  String.raw`exec source \. sed awk node python[\d.]* ruby perl \w{0,2}sh npx bunx uvx bun shred truncate unlink`,
);
const RUNS_SCRIPT = String.raw`(?:(?:(?:uv|poetry|pipenv) run )?python[\d.]*|uv run|node|bun|(?:npx )?tsx)`;
const SCRIPT = String.raw`(?:\./)?\w[\w/-]*\.(?:py|[cm]?[jt]s)`;
const SUBCOMMAND = String.raw`(?: [a-z][\w:-]*){0,2}`;

/** Applied in turn, they bring a command to its task's usual spelling. A runner goes only before its own kind of tool. */
const SPELLINGS: [RegExp, string][] = Object.entries({
  [String.raw`(?:\./)?\.?(?:venv|env)/bin/(?:${PYTHON_TOOL}|(?=python[\d.]* -m ${PYTHON_TOOL}))`]: '',
  [String.raw`(?:uv|poetry|pipenv|pdm|hatch) run (?:(?:--frozen|--locked|--no-sync|--all-extras|-q|--(?:extra|group) \w+) )*(?:${PYTHON_TOOL}|(?=python[\d.]* -m ${PYTHON_TOOL}))`]:
    '',
  [String.raw`python[\d.]* -m ${PYTHON_TOOL}`]: '',
  [String.raw`(npm|pnpm|yarn|bun)(?: workspace \S+| (?:--filter|-F|--workspace)[ =]\S+|(?<=^npm) -w \S+| -r| -s| --silent)+ `]:
    '$1 ',
  [String.raw`(?:npx (?:--no-install )?|bunx |(?:npm|pnpm|yarn) exec (?:-- )?|pnpm |yarn |(?:\./)?node_modules/\.bin/)${NODE_TOOL}`]:
    '',
  'bundle exec (?=rspec |rubocop )': '',
  'npm run-script ': 'npm run ',
  '(npm|pnpm|yarn) (?:run test|t) ': '$1 test ',
  [String.raw`(pnpm|yarn|bun|npm(?= start )) (?!test )(?=${VERB} |\w+:\S+ )`]: '$1 run ',
  'mise r ': 'mise run ',
  [String.raw`git (?:-C [^\s?]+ |--no-pager )+`]: 'git ',
}).map(([from, to]) => [new RegExp(`^${from}`), to]);

/** These take a list of tasks, so a further word could be `deploy`. */
const ONLY_OPTIONS = /^(-j\d*|\d+|-[ksqB]|--(quiet|offline|info|stacktrace)|(-Dtest|[A-Z_]+)=[\w.,:/*#+-]*)$/;

interface Kind {
  words: string;
  /** `$` stands for its last word. */
  does: string;
  /** What each further argument must be. */
  takes?: RegExp;
}

/** A task is listed only if no further word makes another job of it, as `delete` would of `gh repo`. */
const KINDS: Kind[] = [
  {
    words: `${PYTHON_TESTS}|${NODE_TESTS}|${OTHER_TESTS}|(?:${WITH_ONE_VERB}|npm|pnpm|yarn|bun) test`,
    does: 'runs tests',
  },
  // Any other option could load or evaluate code.
  { words: 'node --test', does: 'runs tests', takes: /^([\w.]|--test-((name|skip)-pattern|only|concurrency)(=|$))/ },
  {
    words: `${PYTHON_CHECKS}|${NODE_CHECKS}|${OTHER_CHECKS}|${WITH_ONE_VERB} ${CHECK}|golangci-lint run`,
    does: 'checks or formats code',
  },
  { words: `(?:${WITH_ONE_VERB}|docker(?: compose)?) (?:build|compile)`, does: 'builds' },
  { words: `${WITH_ONE_VERB} ${VERB}`, does: "runs the project's code" },
  { words: `(?:npm|pnpm|yarn|bun) run ${NAME}`, does: 'runs the script $' },
  { words: `mise run ${NAME}`, does: 'runs the task $', takes: /^(?!:::)/ },
  { words: `(?:make|just|task|mvn|mvnw|gradle|gradlew) ${NAME}`, does: 'runs the task $', takes: ONLY_OPTIONS },
  // A script of the project's, with its subcommand: `manage.py test` is another task than `manage.py flush`.
  { words: `(?:${RUNS_SCRIPT} ${SCRIPT}|go run \\.[\\w/-]*)${SUBCOMMAND}`, does: '' },
  { words: `(?:uv|poetry|pipenv) run (?!${NO_SUBCOMMAND} )[a-z][\\w-]*${SUBCOMMAND}`, does: '' },
  { words: String.raw`mkdir|rmdir|touch|cp|mv|chmod \+x`, does: '' },
  { words: 'git (?:add|commit|cherry-pick|revert|merge|stash|switch|branch|tag|mv|apply|checkout -b)', does: '' },
  {
    words:
      '(?:npm|pnpm|yarn) (?:outdated|why)|pip3? freeze|go (?:doc|list|mod why|tool cover)|docker(?: compose)? (?:ps|images)',
    does: '',
  },
];
const KIND_PATTERNS = KINDS.map((kind) => ({ ...kind, pattern: new RegExp(`^(?:${kind.words})(?= )`) }));
const REPORTS = new RegExp(String.raw`^\S+(?: [a-z][a-z-]*)?? ${REPORT}(?= )`);
const TAKES_NO_SUBCOMMAND = new RegExp(`^${NO_SUBCOMMAND}$`);
/** In `tool delete list`, `list` names what is deleted. */
const CHANGES = / (run|exec|x|add|create|new|set|delete|del|rm|remove|drop|destroy|kill|stop|install|uninstall) /;

export interface Task {
  /** Its leading words, in the usual spelling: `pytest` for `python -m pytest`. */
  words: string[];
  /** Whether the further arguments leave it that task. */
  isPlain: boolean;
  /** In plain words, where its name tells. */
  does?: string;
}

/** Undefined when only a command's exact words are safe to offer. */
export function taskOf(args: Arg[]): Task | undefined {
  const words = args.map(({ text, known, loose }) => (known && !loose && /^[^\s?]+$/.test(text) ? text : '?'));
  const usual = SPELLINGS.reduce((line, [from, to]) => line.replace(from, to), `${words.join(' ')} `);
  const [program = '', ...others] = usual.trimEnd().split(' ');
  if (program === '?') return undefined;
  const line = `${[programName(program), ...others].join(' ')} `;
  const kind = KIND_PATTERNS.find(({ pattern }) => pattern.test(line));
  const leading = (kind?.pattern ?? REPORTS).exec(line)?.[0];
  if (!leading || (!kind && (TAKES_NO_SUBCOMMAND.test(programName(program)) || CHANGES.test(leading))))
    return undefined;
  const named = others.splice(0, leading.split(' ').length - 1);
  return {
    words: [program, ...named],
    isPlain: !kind?.takes || others.every((word) => kind.takes?.test(word)),
    does: kind?.does.replace('$', () => code(named.at(-1) ?? '')) || undefined,
  };
}

export const isPythonTask = ({ words: [program] }: Task): boolean => new RegExp(`^${PYTHON_TOOL}`).test(`${program} `);
