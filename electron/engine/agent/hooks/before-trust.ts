// The user's own hooks run in every project, so they must not run the code of one that is not trusted.
import { readFileSync, statSync } from 'node:fs';
import { code } from '#shared/rule-words.ts';
import { displayPath } from '../../../base/paths.ts';
import { probe } from '../../../base/system-errors.ts';
import { isBinary } from '../../../base/text.ts';
import { isOutside, WaitsForTrust } from '../../../base/untrusted-launch.ts';
import { type Hook, scriptsOf } from '../../config/hooks.ts';

const MAX_SCRIPT_BYTES = 200_000;

/** These run a project's tasks, tests, plugins or settings as code. Starting elsewhere is no help: they follow a path or a `cd`. */
const PROJECT_RUNNERS = [
  String.raw`(npm|pnpm|yarn|bun) (run|test|exec|lint|format|build)\b`,
  String.raw`(go|cargo|dotnet|mix|swift) (run|test|build|check|clippy|generate|format)\b`,
  String.raw`(cd|pushd) [^\n]*[;&|\n]\s*(npx|npm|pnpm|yarn|bunx?|uv|poetry|make|just)\b`,
  String.raw`(make|just) -[Cfd]\b`,
  String.raw`(prettier|eslint|stylelint|lint-staged|jest|vitest|pytest|tox|nox|mypy|pylint|rubocop|rake|gradle|mvn)(?![\w.-])`,
  String.raw`(pre-commit|lefthook) run\b`,
];
const PROJECT_RUNNER = new RegExp(String.raw`(?<![\w.-])(${PROJECT_RUNNERS.join('|')})`);

function textOf(script: string): string {
  const bytes = probe(() => (statSync(script).size <= MAX_SCRIPT_BYTES ? readFileSync(script) : undefined));
  return bytes && !isBinary(bytes) ? bytes.toString().replace(/^\s*(#|\/\/).*/gm, '') : '';
}

/** Throws if the hook's line, or a script of the user's that it names, would run the project's code. */
export function refuseProjectCode(hook: Hook, root: string): void {
  const ownScripts = scriptsOf(hook, root).filter((path) => isOutside(root, path));
  const isGuard = hook.event === 'PreToolUse' || hook.event === 'UserPromptSubmit';
  for (const text of [hook.command, ...ownScripts.map(textOf)]) {
    // A guard quotes the commands and files that it looks for.
    const run = isGuard ? text.replace(/'[^'\n]*'|"(?!\$)[^"\n]*"|("[^"\n]*")/g, "$1''") : text;
    const script = scriptsOf({ command: text === hook.command ? text : run }, root).find(
      (path) => !isOutside(root, path),
    );
    if (script) throw new WaitsForTrust(code(displayPath(root, script)));
    const [runner] = PROJECT_RUNNER.exec(run) ?? [];
    if (runner) throw new WaitsForTrust(`Code that ${code(runner.split(/[;&|\n]\s*/).at(-1)!)} would run`);
  }
}
