import { expect, test } from 'vitest';
import { scratch } from '#test/support/unit.ts';
import { furnish, gateFor, pattern, rule, SECRET, sharedProject } from './support.ts';

const place = sharedProject();
const marked = (command, { marks }) => marks.map(({ start, end }) => command.slice(start, end));

test.for([
  ['pwd > keep.txt', ['> keep.txt'], 'It writes to `keep.txt`.'],
  ['ls\ntouch marker', ['touch marker'], 'It creates `marker`.'],
  ['echo "🚀" && cat notes.txt .env | wc', ['.env'], '`.env` usually holds secrets.'],
  ['ls | sort -o out', ['sort -o out'], '`sort` has the option `-o`, which is not known to be harmless.'],
  [`bash -c 'ls; npm test'`, [`'ls; npm test'`], 'It runs tests.'],
  [
    './a; ./b; ./c; cat .env',
    ['./a', './b', './c', '.env'],
    'It runs `./a`, `./b` and `./c`. `.env` usually holds secrets.',
  ],
  [
    'git add . && git commit -m a && git commit -m b',
    ['git add .', 'git commit -m a', 'git commit -m b'],
    'It stages changes and makes a commit.',
  ],
])('%j marks and names the part that asks', async ([command, parts, reason]) => {
  const verdict = await gateFor(place).bash(command);
  expect([marked(command, verdict), verdict.reason]).toEqual([parts, reason]);
});

test('a pipeline of allowed and harmless parts does not ask, and otherwise the other part is named', async () => {
  const { bash } = gateFor(place, {
    rules: [pattern('allow', 'npm test *'), pattern('allow', 'git log *'), pattern('allow', 'head *')],
  });
  for (const command of [
    'git log 2>&1 | head -3',
    'npm test -- -t /api/users',
    'cd src && CI=1 timeout 60 npm test -- a | grep -c ok',
  ]) {
    expect((await bash(command)).outcome).toBe('allow');
  }
  expect(marked('npm test | ./report', await bash('npm test | ./report'))).toEqual(['./report']);
  const others = [
    'npm testx',
    'npm test > a',
    'npm test $(touch a)',
    'NODE_OPTIONS=-r./a npm test',
    './npm test',
    'cd .. && npm test',
    'head .env',
    'npm test ../outside',
    'npm test --out=../new/folder',
  ];
  for (const command of others) expect((await bash(command)).outcome, command).toBe('ask');
});

test('allowing one command allows no other kind, and lasts as long as it says', async () => {
  const own = furnish(scratch());
  const { gate, grants, actor, bash } = gateFor(own);
  const elsewhere = (command) =>
    gateFor(own).gate.judge(
      { tool: 'bash', effects: [{ kind: 'command', command, description: '', cwd: own.root }] },
      { chatId: 'other', mode: 'ask' },
    );
  gate.grant((await bash('mkdir out')).offers[0], 'chat', actor);
  expect((await bash('mkdir -p more/deep')).outcome).toBe('allow');
  for (const verdict of [
    await bash('mv notes.txt old.txt'),
    await bash('mkdir ../out'),
    await elsewhere('mkdir out'),
  ]) {
    expect(verdict.outcome).toBe('ask');
  }

  gate.grant((await bash(`"./my tools/it's" --all`)).offers[0], 'always', actor);
  const { outcome, ruleId } = await elsewhere(`./my\\ tools/it\\'s '--all'`);
  expect(outcome).toBe('allow');
  grants.revoke(ruleId);
  expect((await bash(`"./my tools/it's" --all`)).outcome).toBe('ask');
});

test('a folder on the bash allow list covers what runs in it, outside the sandbox', async () => {
  const { bash } = gateFor(place, { rules: [rule('allow', { kind: 'path', tool: 'bash', path: place.root })] });
  expect(await bash('for i in $(seq 3); do touch "$i"; done > log')).toMatchObject({
    outcome: 'allow',
    execution: { wrapper: [], readOnly: false },
  });
  expect((await bash('cd ../outside && touch a')).outcome).toBe('ask');
  expect((await bash('touch a', { cwd: place.path('../outside') })).outcome).toBe('ask');
});

test('a denied command is refused in other spellings', async () => {
  const { bash } = gateFor(
    place,
    { rules: [pattern('deny', 'git push *'), pattern('deny', 'rm -rf *')] },
    { yolo: true },
  );
  for (const command of [
    'git push',
    '/usr/bin/git -C . push -f',
    `sh -c 'git push'`,
    'rm a -fr',
    'ls | xargs rm -r -f',
  ]) {
    expect((await bash(command)).basis, command).toBe('deny-rule');
  }
  for (const command of ['git commit -m push', 'echo git push', 'rm -f a'])
    expect((await bash(command)).outcome, command).toBe('allow');
});

test('a denied folder is not read by any reader, and searches that miss it run', async () => {
  const { bash } = gateFor(
    place,
    { rules: [rule('deny', { kind: 'path', tool: '*', path: place.path('src') })] },
    { yolo: true },
  );
  for (const command of [
    'cat s*/app.js',
    'grep -r answer .',
    'rg answer',
    'git show',
    'git grep answer',
    'node src/app.js',
    'grep -r a ..',
    'rm -r .',
  ]) {
    expect((await bash(command)).basis, command).toBe('deny-rule');
  }
  for (const command of ['grep -r alpha .', 'git diff', 'ls'])
    expect((await bash(command)).basis, command).toBe('harmless');
});

test('git shows no committed secret, and still shows the rest', async () => {
  const own = furnish(scratch());
  own.sh(`git add -f .env && git commit -qm oops && echo MORE=${SECRET} >> .env`);
  const blob = own.sh('git rev-parse HEAD:.env').trim();
  const { bash } = gateFor(own);
  const leaks = [
    'diff',
    'diff --word-diff --stat',
    'show',
    'show HEAD:.env',
    'show :.env',
    'show --stat HEAD:.env',
    `show -s ${blob}`,
    `show ${blob}`,
    `cat-file -p ${blob}`,
    'log -p --graph',
    'log -L1,1:.env',
    'blame .env',
    'grep TOKEN',
    'grep -h TOKEN HEAD',
    '-C src show HEAD:../.env',
    'show HEAD:notes.txt HEAD',
    'log -p --grep --oneline --grep oops',
  ];
  for (const command of leaks) expect((await bash(`git ${command}`)).outcome, command).toBe('ask');
  for (const command of [
    'diff notes.txt',
    `diff -- . ':!.env'`,
    'diff --stat',
    'show HEAD~1',
    'show --name-only',
    'log',
    'grep alpha',
    'status',
  ]) {
    expect((await bash(`git ${command}`)).outcome, command).toBe('allow');
  }
});

test('a search asks when its rehearsal fails and the search itself would not', async () => {
  const own = furnish(scratch());
  own.write('../bin/grep', '#!/bin/sh\ncase "$*" in *--null*) exit 2;; esac; echo found\n', 0o755);
  const { bash } = gateFor(own);
  expect([(await bash('grep -r TOKEN .')).outcome, (await bash('git diff no-such-branch')).outcome]).toEqual([
    'ask',
    'allow',
  ]);
});

test('a plain `grep -r` is rehearsed on the guarded files alone, so that a large tree does not make it ask', async () => {
  const own = furnish(scratch());
  const real = own.sh('command -v grep').trim();
  own.write('../bin/grep', `#!/bin/sh\necho "$*" >> ~/searched\nexec ${real} "$@"\n`, 0o755);
  expect((await gateFor(own).bash('grep -rn answer .')).basis).toBe('harmless');
  expect(own.read('../searched')).toBe(`-l --null -r -- answer ${own.path('.env')}\n`);
});

test('a project inside a larger repository does not show the rest of it', async () => {
  const own = scratch();
  own.write('a.txt', 'a');
  own.write('../other/b.txt', SECRET);
  own.sh('cd .. && git init -q && git add shop other && git commit -qm first');
  const { bash } = gateFor(own);
  const verdicts = await Promise.all(
    ['git show', 'git show HEAD:other/b.txt', 'git show -- .', 'git status'].map((one) => bash(one)),
  );
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(['ask', 'ask', 'allow', 'allow']);
});

test.for([
  ['git status', `git config core.fsmonitor 'touch made'`],
  ['git diff', `git config diff.external 'touch made'`],
  ['git log -p', `git config diff.Any.textconv 'touch made'`],
  ['git status', `git config filter.any.clean 'touch made'`],
  ['git log --format=%GK', `git config gpg.program ./check`],
  ['git status', `printf '[core]\\nfsmonitor = ./run' > more && git config include.path ../more`],
  ['git diff', `touch .git/hooks/post-index-change`],
  ['git show', `git config remote.origin.promisor true && git config core.sshCommand ./run`],
  [
    'git status',
    `git init -q sub && git -C sub commit -q --allow-empty -m a && git add sub && git -C sub config core.fsmonitor ./run`,
  ],
  ['cd bare && git log -p', `git init -q --bare bare && git -C bare config diff.external ./run`],
  ['git -C inner log', `git init -q ../outside && mkdir inner && echo 'gitdir: ../../outside/.git' > inner/.git`],
  ['git ls-files -o', `git config core.worktree ../../outside`],
  ['git blame notes.txt', `git config blame.ignoreRevsFile ../outside/private.txt`],
  ['git remote -v', `git remote add origin https://me:${SECRET}@example.com/a.git`],
  ['npm --version', 'touch .npmrc'],
  ['cargo --version', 'touch rust-toolchain.toml'],
  ['sort *', 'touch ./-omade'],
])('%j asks after %j', async ([command, setUp]) => {
  const own = furnish(scratch());
  own.sh(setUp);
  expect((await gateFor(own).bash(command)).outcome).toBe('ask');
});

test('ordinary settings do not ask, and no pager of the repository runs', async () => {
  const own = furnish(scratch());
  own.sh(
    `git config core.hooksPath .husky/_ && git config core.pager ./page && git config alias.st '!./run' && git config filter.lfs.clean 'git-lfs clean -- %f'`,
  );
  expect(await gateFor(own).bash('git status && git log')).toMatchObject({
    outcome: 'allow',
    execution: { env: { GIT_PAGER: 'cat' } },
  });
  expect((await gateFor(own).bash('git st')).outcome).toBe('ask');
});

test.for(['tools', '.', ''])('a program that the project supplies through the PATH entry %j asks', async (entry) => {
  const own = furnish(scratch());
  for (const name of ['ls', 'timeout', 'wc', 'grep']) own.write(`${entry || '.'}/${name}`, '#!/bin/sh\n', 0o755);
  own.env.PATH = `${entry === 'tools' ? own.path(entry) : entry}:${own.env.PATH}`;
  const { bash } = gateFor(own);
  const verdicts = await Promise.all(
    ['ls', 'egrep a notes.txt', 'timeout 1 pwd', 'echo notes.txt | xargs wc', 'cat notes.txt'].map((one) => bash(one)),
  );
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(['ask', 'ask', 'ask', 'ask', 'allow']);
});
