// Questions about commands, through a real project with its snapshots.
import { truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { gateFor, sharedProject } from '#test/unit/permissions/support.ts';

const { available } = await gateFor(sharedProject()).gate.sandboxState();

test('what would destroy something that cannot be restored asks and says so, unless a rule names it', async () => {
  const place = scratch();
  place.write('.gitignore', 'data\nnode_modules\n');
  for (const file of ['a.txt', 'node_modules/a/index.js', 'data/big.db', '../notes.txt', '../out/log'])
    place.write(file, 'a');
  place.sh('ln -s .. up && ln -s ../notes.txt linked');
  place.commitAll();
  truncateSync(place.path('data/big.db'), 2 ** 30);
  const allow = { bash: [place.root, '~/out'] };
  await serve(place, [], { allow, lathe: { allow: { commands: ['rm data/big.db'] } } });
  const { request } = await openEngine(place);
  const judge = (text, mode) => request('permissions.try', { tool: 'bash', text, mode });

  const destroys = [
    'rm -rf data',
    ': > data/big.db',
    'cp a.txt data/big.db',
    "find . -name '*.db' -delete",
    'find data -type f | xargs rm',
    "sh -c 'rm -r data'",
    'mv data /tmp/data',
    'rm -rf data/$(./pick)',
    'rm -r up/notes.txt',
    'rm ../notes.txt',
    'mv a.txt ../notes.txt',
  ];
  for (const command of destroys) {
    expect(await judge(command, 'accept-edits'), command).toMatchObject({
      outcome: 'ask',
      reason: expect.stringMatching(/^It destroys `.*(data|notes).*`, which cannot be restored: /),
      offer: undefined,
    });
  }
  expect((await judge('rm -rf data', 'sandboxed-auto')).outcome).toBe('ask');
  const spares = [
    'rm -rf a.txt node_modules missing',
    'echo >> data/big.db',
    'mv data old',
    'rm up',
    'ln -sf a.txt linked',
    "find . -name '*.txt' -delete",
    'rm data/big.db',
    'echo > ../out/log',
  ];
  for (const command of spares) expect((await judge(command, 'ask')).outcome, command).toBe('allow');
});

test('a change of mode settles a question that the new mode covers', async () => {
  const place = scratch();
  await serve(place, [write('a.txt', 'a')]);
  const engine = await openEngine(place);
  const outcome = engine.turn();
  await engine.approval();
  await engine.request('chat.configure', { chatId: engine.chatId, mode: 'accept-edits' });
  expect([await outcome, place.read('a.txt')]).toEqual(['done', 'a']);
});

describe.runIf(available)('a command that is asked about', () => {
  const ways = {
    'the answer': (engine) => engine.answer({ kind: 'allow', grant: { offer: 'sandbox', lasts: 'chat' } }),
    'a change of mode': (engine) => engine.request('chat.configure', { chatId: engine.chatId, mode: 'sandboxed-auto' }),
  };
  test.for(Object.keys(ways))('runs in the sandbox if %s chooses that, and so does the next', async (way) => {
    const place = scratch();
    place.write('build', '#!/bin/sh\ntouch "$1" "../$1"\n', 0o755);
    const model = await serve(place, [bash('./build a'), bash('./build b')]);
    const engine = await openEngine(place);
    const outcome = engine.turn();
    await engine.approval();
    await ways[way](engine);
    await outcome;
    expect(['a', 'b', '../a', '../b'].filter((file) => place.exists(file))).toEqual(['a', 'b']);
    expect(JSON.stringify(model.requests.at(-1))).toContain('Commands run unasked in a sandbox');
  });
});

test('a test runner that would watch gets no terminal as input, and other commands keep theirs', async () => {
  const place = scratch();
  place.write('../bin/vitest', '#!/bin/sh\n[ -t 0 ] && echo watching || echo ended\n', 0o755);
  place.write('package.json', JSON.stringify({ scripts: { test: 'npm run -s unit', unit: 'vitest' } }));
  const model = await serve(place, [bash('npm test'), bash('test -t 0 && echo can-ask; touch a')]);
  await (await openEngine(place, { yolo: true })).turn();
  expect(model.results).toEqual([expect.stringContaining('ended'), expect.stringContaining('can-ask')]);
});
