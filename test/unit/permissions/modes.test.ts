// What runs unasked in each mode that has a sandbox, and where.
import { describe, expect, test } from 'vitest';
import { gateFor, pattern, rule, sharedProject } from './support.ts';

const place = sharedProject();
place.write('../.ssh/id_rsa', 'key');
const { available } = await gateFor(place).gate.sandboxState();

const outcomeOf = async (bash, command, more = {}) => {
  const verdict = await bash(command, more);
  return verdict.outcome === 'refuse' ? 'refuse' : `${verdict.outcome} ${verdict.place}`;
};

const eachOf = (table: Record<string, string[]>) =>
  Object.entries(table).flatMap(([expected, commands]) => commands.map((command) => [command, expected]));

describe.runIf(available)('with a sandbox', () => {
  test.for(
    eachOf({
      'allow sandbox': [
        'npm install && npm test > /tmp/log 2>&1',
        'git add -A && git commit -m a && git switch -c b',
        'rm -rf src; sed -i s/a/b/ notes.txt',
        'npm publish --dry-run; docker --version; ./code',
        'cd /tmp && git init -q a && echo > a/.git/config',
        'grep -r TOKEN . | ./count',
      ],
      'allow read-only': ['cat /tmp/log ../outside/private.txt', 'git status'],
      'ask sandbox': ['git commit --amend -m a', 'git commit -n -m a', 'git stash clear', "sh -c 'git clean -fdx'"],
      'ask read-only': ['cat .env'],
      'ask outside': [
        'npm test && git push',
        'git fetch',
        'gh pr view',
        'timeout 5 docker ps',
        'echo a | xargs gh pr close',
        'npx wrangler deploy',
        'make deploy',
        'cp notes.txt ~/copy',
        'cat ~/.ssh/id_rsa',
        'echo {} > crush.json',
      ],
    }),
  )('in Sandboxed auto, %j: %s', async ([command, expected]) => {
    expect(await outcomeOf(gateFor(place, {}, { mode: 'sandboxed-auto' }).bash, command)).toBe(expected);
  });

  test.for(
    eachOf({
      'allow read-only': ['npm test 2>&1 | tail', 'npx tsc > /tmp/log', 'cat /tmp/log', 'cargo fmt --check'],
      'ask read-only': ['cat ../outside/private.txt'],
      'ask outside': ['gh issue view 1 | head'],
      refuse: [
        'touch a',
        'npm test > log',
        'npx prettier --write .',
        'git commit -m a',
        'git pull',
        'git push',
        'docker ps',
        'gh issue view 1 && ./run',
        'echo > "$(./where)/.git/config"',
      ],
    }),
  )('in Plan, %j: %s', async ([command, expected]) => {
    expect(await outcomeOf(gateFor(place, {}, { mode: 'plan' }).bash, command)).toBe(expected);
  });

  test('neither a rule nor --yolo takes a command of Plan out of its sandbox', async () => {
    const rules = [rule('allow', { kind: 'tool', tool: 'bash' })];
    for (const { bash } of [
      gateFor(place, { rules }, { mode: 'plan' }),
      gateFor(place, {}, { mode: 'plan', yolo: true }),
    ]) {
      const { place: where, execution } = await bash('./build ../outside');
      expect([where, typeof execution.confine]).toEqual(['read-only', 'function']);
      expect(await outcomeOf(bash, './build', { outside: true })).toBe('refuse');
    }
  });

  test('in Ask, the sandbox is offered where it would help, and then only edits and the outside ask', async () => {
    const { gate, actor, bash } = gateFor(place, { rules: [pattern('allow', './lint')] });
    actor.chatId = 'sandboxed';
    const offers = await Promise.all(
      ['npm test', 'touch a', 'git push'].map(async (one) => (await bash(one)).offersSandbox),
    );
    expect(offers).toEqual([true, false, false]);
    gate.grant({ label: '', subjects: [{ kind: 'group', group: 'sandbox' }] }, 'chat', actor);
    const table = eachOf({
      'allow sandbox': ['npm test > /tmp/log', './lint', 'git add . && git commit -m a', 'git checkout -b a'],
      'ask sandbox': [
        'echo a > b',
        'ls | xargs rm',
        'npx eslint --fix .',
        'uv run black .',
        'git stash',
        "sh -c 'mv a b'",
      ],
      'ask outside': ['git push'],
    });
    for (const [command, expected] of table) expect(await outcomeOf(bash, command), command).toBe(expected);
  });

  test('in Ask, readers of paths that cannot be told are granted together, and kept in the read-only sandbox', async () => {
    const { gate, actor, bash } = gateFor(place);
    actor.chatId = 'looking';
    gate.grant((await bash('grep -r a "$(go env GOMODCACHE)"')).offers[0], 'chat', actor);
    const { outcome, place: where, execution, revealedFiles } = await bash('for f in $(ls); do wc -l "$f"; done');
    expect([outcome, where, typeof execution.confine, revealedFiles]).toEqual(['allow', 'read-only', 'function', []]);
    for (const command of [
      'cat "$(./run)"',
      'sed -i p "$f"',
      'cat "$f" > a',
      'cat "$f" .env',
      'cat ../outside/private.txt',
    ])
      expect((await bash(command)).outcome, command).toBe('ask');
  });

  test('to leave the sandbox, every part needs a rule; a grant given inside it stays inside', async () => {
    const { gate, actor, bash } = gateFor(place, {}, { mode: 'sandboxed-auto' });
    actor.chatId = 'granting';
    for (const shown of ['gh pr view', 'git stash clear']) gate.grant((await bash(shown)).offers[0], 'chat', actor);
    const outcomes = [];
    for (const command of ['git fetch && git status', 'git fetch && npm test', 'git stash clear'])
      outcomes.push(await outcomeOf(bash, command));
    expect(outcomes).toEqual(['allow outside', 'ask outside', 'allow sandbox']);
  });
});

test('without a sandbox, Plan refuses what is not harmless', async () => {
  const own = Object.assign(Object.create(place), { env: { ...place.env, LATHE_SANDBOX: 'off' } });
  const { bash } = gateFor(own, {}, { mode: 'plan' });
  expect([(await bash('npm test')).outcome, (await bash('ls')).outcome]).toEqual(['refuse', 'allow']);
});
