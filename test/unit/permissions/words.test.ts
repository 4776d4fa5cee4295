// The gate's reading of a word against bash's own, on strings of the characters that are special to a shell.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyzeCommand } from '#electron/engine/bash-analysis/analyze.ts';
import { scratch } from '#test/support/unit.ts';

const SEED = Number(process.env.GRAMMAR_SEED ?? 20_261_225);
const COMMANDS = Number(process.env.GRAMMAR_COMMANDS ?? 800);

const pieces = [
  ...Array.from(`ab.,{}[]*?~$'"\\ #=:/!-@()é`),
  '\\\n',
  '$v',
  '${v}',
  '$e',
  '{a,b}',
  '""',
  '..',
  '1',
  "$'",
  '"$v"',
  '$g',
];
const words = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 7 }).map((parts) => parts.join(''));

test('every argument that bash passes is one that the gate saw', { timeout: 600_000 }, async () => {
  const place = scratch();
  for (const file of ['a', 'ab', '.a', 'b/a', 'é', 'a b', '[a]', '*']) place.write(file, '');
  const { root, env } = place;
  let compared = 0;
  for (const word of fc.sample(words, { seed: SEED, numRuns: COMMANDS })) {
    const command = `v='a b' e= g='a*'; printf '%s\\0' start ${word}`;
    const steps = await analyzeCommand(command, root, { root, env, readable: [root] });
    if (steps?.length !== 1 || steps[0].concern) continue;
    const { stdout, status } = spawnSync('bash', ['-c', command], {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    if (status !== 0) continue;
    compared++;
    const passed = stdout.split('\0').slice(1, -1);
    const seen = steps[0].args.slice(3);
    const texts = seen.map(({ text }) => text);
    if (seen.some(({ loose }) => loose)) expect.soft(texts, word).toEqual(expect.arrayContaining(passed));
    else expect.soft(texts, word).toEqual(passed);
  }
  expect(compared).toBeGreaterThan(COMMANDS / 5);
});
