import { describe, expect, test } from 'vitest';
import { never, openServers, placesOf } from '#test/support/language-servers.ts';
import { scratch } from '#test/support/unit.ts';

const WRONG = "export const n: number = 'text';\n";

describe.each(['^7.0.0', '~5.9.0'])('a check of a large project on TypeScript %s', (version) => {
  function project(looseFiles: number) {
    const place = scratch();
    place.write('package.json', JSON.stringify({ devDependencies: { typescript: version } }));
    for (const [name, strict] of [
      ['strict', true],
      ['lax', false],
    ]) {
      place.write(`${name}/tsconfig.json`, JSON.stringify({ compilerOptions: { strict, lib: ['es5'] } }));
      place.write(`${name}/untyped.ts`, 'export const same = (value) => value;\n');
      for (let n = 0; n < 600; n++) place.write(`${name}/f${n}.ts`, 'export const n = 1;\n');
    }
    for (let n = 0; n < looseFiles; n++) place.write(`fixtures/f${n}.ts`, WRONG);
    const { servers } = openServers(place);
    return { place, servers, check: (folder = '.') => servers.checkFolder(place.path(folder), () => true, never) };
  }

  test('covers every file under its own settings, and follows the disk', async () => {
    const { place, check } = project(1);
    const first = await check();
    expect(first).toMatchObject({ state: 'fresh', checked: 1203, total: 1203 });
    expect(placesOf(first)).toEqual(['fixtures/f0.ts:1', 'strict/untyped.ts:1']);
    place.write('lax/f599.ts', WRONG);
    expect(placesOf(await check('lax'))).toEqual(['lax/f599.ts:1']);
  });

  test("judges a file by its own settings while the chat's laxer project imports it", async () => {
    const { place, servers, check } = project(0);
    place.write('lax/f0.ts', "import '../strict/untyped';\n");
    await servers.checkFile(place.path('lax/f0.ts'), never);
    expect(placesOf(await check())).toEqual(['strict/untyped.ts:1']);
  });

  test('leaves out a mass of files that no tsconfig.json includes, and says so', async () => {
    const report = await project(1001).check();
    expect(report).toMatchObject({ state: 'unavailable', checked: 1202, total: 2203 });
    expect(report.reason).toContain('1,001 files that no tsconfig.json includes were left out');
    expect(placesOf(report)).toEqual(['strict/untyped.ts:1']);
  });
});
