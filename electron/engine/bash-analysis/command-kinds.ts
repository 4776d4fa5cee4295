// The kinds of command that "Allow all" may offer with any further arguments.
import { programName } from './command-match.ts';
import type { Arg } from './steps.ts';

const anyOf = (...lines: string[]) => `(${lines.flatMap((line) => line.split(' ')).join('|')})`;

/** Programs that do one job whatever their arguments. */
const SINGLE_PURPOSE = anyOf(
  'mkdir touch tsc eslint oxlint oxfmt prettier stylelint jest vitest mocha ava pytest mypy pyright pylint flake8',
  'black isort gofmt rustfmt rspec rubocop phpunit phpstan shellcheck ctest clang-format unittest',
);

/** Programs that take one verb. Not `make`, `mvn` or `gradle`, whose next argument may be `deploy`. */
const WITH_ONE_VERB = anyOf('cargo go deno dotnet swift mix flutter dart ruff biome playwright vite next terraform');

const VERB = anyOf('test build check lint format fmt typecheck clippy vet bench analyze compile validate start dev');

const PACKAGE_MANAGER = String.raw`(npm|pnpm|yarn|bun)( workspace \S+| (--filter|-F|-w|--workspace) \S+)?`;

/** What starts a program of the project's environment. */
const RUNNER = String.raw`(npx|bunx|pnpm|yarn|(npm|pnpm|yarn|bundle) exec|(uv|poetry|pipenv) run|python[\d.]* -m)`;

/** A kind is listed only if no further word makes another job of it, as `delete` would of `gh repo`. */
const KINDS = [
  `(${RUNNER} )?(${SINGLE_PURPOSE}|${WITH_ONE_VERB} ${VERB})`,
  String.raw`${PACKAGE_MANAGER} (run(-script)? \w[\w:.-]*|${VERB}(:[\w:.-]+)?|ls|outdated|why)`,
  'git (add|commit|cherry-pick|revert)',
  'gh (pr|issue|run|repo|release|workflow) (view|list|diff|status|checks)',
  'docker( compose)? (build|ps|logs|images)',
  'pip3? (list|show|freeze)',
];
const KIND = new RegExp(`^(${KINDS.join('|')})$`);

const MAX_KIND_WORDS = 5;

/** The leading words that name a command's kind, such as `npm test`. Undefined when only its exact words are safe. */
export function kindOf(args: Arg[]): Arg[] | undefined {
  const words = args
    .slice(0, MAX_KIND_WORDS)
    .map(({ text }, at) => (at === 0 ? programName(text) : text).replaceAll(' ', '?'));
  const last = words.findIndex((_word, at) => KIND.test(words.slice(0, at + 1).join(' ')));
  return last < 0 ? undefined : args.slice(0, last + 1);
}
