import { expect, test } from 'vitest';
import { logFile, startLog } from '#electron/base/log.ts';
import { analyzeCommand } from '#electron/engine/bash-analysis/analyze.ts';
import { scratch } from '#test/support/unit.ts';

function setUp(isGuarded = () => false) {
  const place = scratch();
  const { root, env } = place;
  return { place, analyze: (command) => analyzeCommand(command, root, { root, env, readable: [root], isGuarded }) };
}

test('a command past a limit has no steps', async () => {
  const { analyze } = setUp();
  expect(await analyze(`echo ${'a'.repeat(200_000)}`)).toBeUndefined();
  expect(await analyze(`${'echo $('.repeat(300)}ls${')'.repeat(300)}`)).toBeUndefined();
});

test('a bug is logged, and reported as one', async () => {
  const { place, analyze } = setUp(() => {
    throw new TypeError('a planted bug');
  });
  startLog(place.dataDir);
  place.write('notes.txt', 'word');
  await expect(analyze('grep -r word .')).rejects.toThrow(/not run, since a fault in Lathe.*a planted bug/);
  expect(place.read(logFile(place.dataDir))).toContain('Analysing a command: TypeError: a planted bug');
});

test('a path that cannot be followed is named as the cause', async () => {
  const { place, analyze } = setUp();
  place.sh('ln -s loop loop');
  await expect(analyze('[[ -f loop ]]')).rejects.toThrow(/not run\. .*loop is a loop of symbolic links/);
});
