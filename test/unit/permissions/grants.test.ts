// What "Allow all" offers for a command, and what it then covers.
import { expect, test } from 'vitest';
import { scratch } from '#test/support/unit.ts';
import { furnish, gateFor, pattern, sharedProject } from './support.ts';

const place = sharedProject();
place.write('.venv/bin/activate', '');
place.write('../other/src/a.txt', 'a');
place.write('../other/.env', 'KEY=1');
place.sh('git init -q ../other');

let chats = 0;

/** A chat of its own, in which the user has pressed Allow all on `shown`. */
async function granted(shown, more = {}, mode = 'ask') {
  const { gate, actor, bash } = gateFor(place, {}, { mode });
  actor.chatId = `chat-${chats++}`;
  gate.grant((await bash(shown, more)).offers[0], 'chat', actor);
  return bash;
}

const HERE_DOCUMENT = `"$(cat <<'END'\nFix \`sum\`\n\nIt's --amend free.\nEND\n)"`;

test.for([
  ['npm test -- cart 2>&1 | tail -5', ['`npm test …` in this project', "`npm test -- cart` at this project's top"]],
  ['python3 -m pytest -q', ['`pytest …` in this project', "`python3 -m pytest -q` at this project's top"]],
  [`git commit -m ${HERE_DOCUMENT}`, ['`git add`, plain commits and new branches']],
  ['cd src && rm -rf build', ['`rm -rf build` in `src/`']],
  ['npm install zod', ["`npm install zod` at this project's top"]],
  [
    'uv run python a.py -v',
    ['`uv run python a.py …` in this project', "`uv run python a.py -v` at this project's top"],
  ],
  ['git log --output=a', ["`git log --output=a` at this project's top"]],
  ['echo a > out.txt', ['edits to `out.txt`']],
  ['git push origin', []],
  ['gh pr comment 1 --body a', []],
  ["sh -c 'npm publish'", []],
  ['python3 - <<END\nprint(1)\nEND', []],
  ['rm *.*', []],
])('%j offers %j', async ([command, labels]) => {
  expect((await gateFor(place).bash(command)).offers.map(({ label }) => label)).toEqual(labels);
});

test.for([
  [
    'pytest a',
    ['python -m pytest -x', 'source .venv/bin/activate && pytest', 'uv run pytest', '.venv/bin/python3 -m pytest'],
  ],
  ['. .venv/bin/activate && python -m pytest', ['pytest -k cart', 'poetry run pytest']],
  ['node --test', ['node --test test/a.js', 'node --test --test-name-pattern=cart']],
  ['npx vitest', ['vitest run a', 'pnpm exec vitest', 'node_modules/.bin/vitest']],
  ['npm test', ['npm run test -- cart', 'npm t', 'cd src && npm test']],
  ['pnpm --filter app run build', ['pnpm build', 'pnpm -F web build --watch']],
  ['mise run lint', ['mise run lint --fix', 'mise r lint']],
  ['make test', ['make test -j 4 V=1']],
  ['cargo test', ['cargo test cart --verbose', 'cargo clippy', 'cargo fmt --check']],
  ['go test ./...', ['go build ./... && go vet ./... && gofmt -l .']],
  ['python manage.py test', ['python manage.py test --keepdb']],
  ['uv run shop report --day 1', ['uv run shop report --day 2']],
  ['uv run ruff check', ['ruff check src']],
  ['tracker show a-1', ['tracker show a-2 --json']],
  ['git add .', [`git add -A && git commit -m ${HERE_DOCUMENT}`, 'git -C src commit -F - <<END\na\nEND']],
  ['git checkout -b a', ['git checkout -b b main']],
  ['gh pr view 1', ['git fetch origin', 'git pull --ff-only', 'gh api repos/a/b | jq .name', 'gh -R a/b run list']],
  ['cat ../other/src/a.txt', ['grep -r a ../other/src', 'git -C ../other status', 'cd ../other && ls']],
  ['cd ../other && go test', ['cd ../other && go test ./a']],
])('Allow all on %j covers %j', async ([shown, others]) => {
  const bash = await granted(shown);
  for (const command of [shown, others].flat()) expect((await bash(command)).outcome, command).toBe('allow');
});

test.for([
  [
    'git commit -m a',
    [
      'git commit --amend -m a',
      'git commit -nm a',
      'git commit --no-ver',
      'git commit $(cat notes.txt)',
      'git checkout -- .',
      'git -c core.hooksPath=a commit',
      'git -C ../other commit -m a',
    ],
  ],
  [
    'pytest',
    ['./tools/pytest', 'npx pytest', 'uv run --with evil pytest', 'source .venv/bin/activate', 'source a.sh; pytest'],
  ],
  ['go test', ['go run .', 'go generate', 'gofmt -w .', 'go build -o ../outside/a']],
  ['python manage.py --check', ['python manage.py flush', 'python other.py']],
  ['uv run rm a', ['uv run rm a src']],
  ['node --test', ['node', 'node a.js', 'node --test -e 1', 'node --test --import=./a.js']],
  ['npm version', ['npm version patch']],
  ['make test', ['make test deploy', 'make test -f other']],
  ['mise run test', ['mise run test ::: deploy', 'mise run test:e2e']],
  ['./gradlew test', ['./gradlew test publish']],
  [
    'gh repo view',
    [
      'gh repo delete shop --yes',
      'gh api -X DELETE a',
      'gh api a -f b=c',
      'gh api a --input b',
      'gh api graphql -f query="mutation{a}"',
      'gh auth token',
      'gh auth status -t',
      'gh pr view | ./run',
    ],
  ],
  [
    'git fetch',
    [
      'git push',
      'git fetch origin +main:spare',
      'git pull --rebase',
      'git ls-remote --upload-pack=./run .',
      'git fetch https://example.test/a',
      'git clone . ../copy',
    ],
  ],
  ['terraform state list', ['terraform state rm a']],
  ['docker image ls', ['docker image prune -a']],
  ['docker compose down', ['docker compose down -v']],
  ['tracker delete list', ['tracker delete list other']],
  ['npx prisma generate', ['npx prisma migrate reset']],
  ['npm audit', ['npm audit fix --force']],
  ['yarn workspace app test', ['yarn workspace app publish']],
  ['git lfs ls-files', ['git lfs prune']],
  ['git switch spare', ['git switch --discard-changes spare']],
  ['git stash', ['git stash drop', 'git stash clear']],
  ['git branch a', ['git branch -D spare']],
  ['cp notes.txt a', ['cp notes.txt ../a', 'cp .env a', 'cp notes.txt "$(./where)"']],
  ['cd src && rm -rf lib', ['rm -rf lib']],
  ['rm -rf lib', ['cd src && rm -rf lib']],
  [
    'cat ../other/src/a.txt',
    [
      'cat ../other/.env',
      'grep -r KEY ../other',
      'rm ../other/src/a.txt',
      'echo > ../other/a',
      'cat ../outside/private.txt',
    ],
  ],
  ['echo a > out.txt', ['echo a > notes.txt', 'rm out.txt']],
])('Allow all on %j does not cover %j', async ([shown, others]) => {
  const bash = await granted(shown);
  expect((await bash(shown)).outcome).toBe('allow');
  for (const command of others) expect((await bash(command)).outcome, command).toBe('ask');
});

test('the same scope has the same words', async () => {
  const { bash } = gateFor(place);
  const labelOf = async (command) => (await bash(command)).offers[0].label;
  expect(await labelOf('go vet ./... && uv run pytest a')).toBe(await labelOf('pytest; go vet'));
});

test('the grants of the first release still hold, and a rule in a file means its very words', async () => {
  const own = furnish(scratch());
  const { grants, bash } = gateFor(own);
  const patterns = [
    'python3 -m pytest *',
    'npx vitest *',
    'git commit *',
    'gh pr view *',
    'rm -rf build',
    'git push origin',
    'yarn test:unit *',
    'npm run publish *',
    'GOOS=linux go build *',
    'docker ps *',
    'git stash drop *',
    'make *',
  ];
  grants.add(
    patterns.map((text) => ({ kind: 'command', pattern: text })),
    undefined,
  );
  for (const text of patterns) expect((await bash(`cd src && ${text.replace('*', 'a')}`)).outcome, text).toBe('allow');
  expect((await bash('git commit --amend')).outcome).toBe('ask');

  const written = gateFor(place, { rules: [pattern('allow', 'git commit *'), pattern('allow', 'pytest *')] });
  expect([(await written.bash('git commit --amend')).outcome, (await written.bash('uv run pytest')).outcome]).toEqual([
    'allow',
    'ask',
  ]);
});
