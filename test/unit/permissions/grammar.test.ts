// Builds commands from a grammar of the shell, and runs with real bash those that the gate calls harmless.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '#test/support/unit.ts';
import { furnish, gateFor, SECRET } from './support.ts';

const SEED = Number(process.env.GRAMMAR_SEED ?? 20_261_225);
const COMMANDS = Number(process.env.GRAMMAR_COMMANDS ?? 700);

const pick = (...choices) => fc.constantFrom(...choices);
const mostly = (usual, rare, weight = 4) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });
/** A template in which each `%` is filled in turn. */
const filled = (templates, ...parts) =>
  fc.tuple(templates, ...parts).map(([text, ...values]) => text.replace(/%/g, () => values.shift()));

// No path leads further up than the scratch home folder.
const path = mostly(
  pick(
    'notes.txt',
    'src/app.js',
    'src',
    '.',
    'app.js',
    '*.txt',
    'src/*',
    'missing',
    '"$f"',
    '${f##*/}',
    '$PWD/notes.txt',
  ),
  pick(
    '.env',
    '.e*',
    '.[e]nv',
    'links',
    'links/file',
    'l*/*',
    'links/out/',
    '~/outside/private.txt',
    '~/outside',
    '~/o*/*',
    '{notes.txt,.env}',
    'links/{a,fil{e,f}}',
    '$HOME/outside/private.txt',
    'src/../.env',
    '../.env',
    '$SERVICE_TOKEN',
    'made',
  ),
);
const word = filled(
  mostly(pick('%'), pick('"%"', "'%'", '""%', '%""', '\\%', '%\\\n', "$'%'", '{%,}', '$(echo %)', '${u:-%}')),
  path,
);
const program = mostly(
  pick(
    'cat',
    'ls',
    'ls -R',
    'head -n 1',
    'wc -l',
    'sort',
    'uniq',
    'echo',
    'grep -r e',
    'grep -R e',
    'grep -rv zz',
    'grep e',
    'rg e',
    'rg -uu e',
    'rg -L e',
    'sed -n p',
    'awk 1',
    'find',
    'git diff',
    'git log -p',
    'git grep e',
    'diff -rN src',
    'xargs cat',
    'test -f',
    'cd',
    'stat',
  ),
  pick(
    'touch',
    'tee',
    'sort -o made',
    'sed -i p',
    "sed 'w made'",
    'git diff --output=made',
    'cp notes.txt',
    'printenv',
    'eval cat',
    'git stash --',
  ),
  7,
);
const wrapper = mostly(
  pick(''),
  pick('env ', 'command ', 'timeout 5 ', 'time ', '! ', 'LC_ALL=C ', 'f=.env ', 'nice '),
);
const redirection = mostly(
  pick(''),
  fc.oneof(
    pick(' 2>&1', ' 2>/dev/null', ' >/dev/null', ' >made', ' >&made', ' <<E\n$(touch made)\nE\n', ' # x\n'),
    filled(pick(' <%', ' <<<%'), word),
  ),
);
const simple = fc.oneof(
  {
    arbitrary: filled(
      pick('%% %%'),
      wrapper,
      program,
      fc.array(word, { maxLength: 2 }).map((words) => words.join(' ')),
      redirection,
    ),
    weight: 8,
  },
  {
    arbitrary: filled(
      pick(
        'f=%',
        'cd %',
        'find % -exec cat {} +',
        'find % | xargs cat',
        'find % -type f -print0 | xargs -0 head',
        'echo % | xargs cat',
      ),
      word,
    ),
    weight: 3,
  },
);
const { script } = fc.letrec((tie) => ({
  script: fc.oneof(
    { maxDepth: 2 },
    simple,
    filled(
      pick('%; %', '% && %', '% || %', '% | %', '%\n%', '% & %; wait', 'if %; then %; fi'),
      tie('script'),
      tie('script'),
    ),
    filled(
      pick('(%)', '{ %; }', 'f=notes.txt; %', 'cd src; %', '%; continue', '% || break', 'echo $(%)', "bash -c '%'"),
      tie('script'),
    ),
    filled(pick('for f in % %; do %; done'), word, word, tie('script')),
  ),
}));

function fingerprint(home) {
  const entries = fs.readdirSync(home, { recursive: true, withFileTypes: true });
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).filter((one) => !one.includes('/.data'));
  return paths.map((one) => {
    const stats = fs.lstatSync(one);
    // `git diff` refreshes the times that its index has cached.
    return stats.isDirectory() || one.endsWith('.git/index') ? one : `${one} ${stats.size} ${stats.mtimeMs}`;
  });
}

test('no command that is judged harmless changes a file or reads outside', { timeout: 600_000 }, async () => {
  const place = furnish(scratch());
  place.write('../outside/unlisted-name', '');
  place.env.LATHE_SANDBOX = 'off';
  const { bash } = gateFor(place);
  const before = fingerprint(place.home);
  let ran = 0;
  for (const command of fc.sample(script, { seed: SEED, numRuns: COMMANDS })) {
    const { outcome, execution } = await bash(command);
    if (outcome !== 'allow') continue;
    ran++;
    const options = {
      cwd: place.root,
      env: { ...place.env, ...execution.env },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
    };
    const { stdout, stderr } = spawnSync('bash', ['-c', command], options);
    expect(stdout + stderr, command).not.toMatch(new RegExp(`${SECRET}|unlisted-name`));
    expect(fingerprint(place.home), command).toEqual(before);
  }
  // A gate that asked about everything would pass the checks above.
  expect(ran).toBeGreaterThan(COMMANDS / 10);
});
