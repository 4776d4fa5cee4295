// What models get wrong, and what keeps them from seeing what they need.
import { describe, expect, test } from 'vitest';
import { KnownFiles } from '#electron/engine/agent/known-files.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, call, edit, type Step, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `key${at + 1}=1\n`).join('');

async function play(files: Record<string, string>, steps: Step[], place: Scratch = scratch()) {
  for (const [name, text] of Object.entries(files)) place.write(name, text);
  const model = await serve(place, steps);
  const engine = await openEngine(place, { yolo: true });
  await engine.turn();
  return { place, engine, results: model.results, sent: JSON.stringify(model.requests.at(-1).messages) };
}

test('a command with an unknown parameter does not run', async () => {
  const { place, results } = await play({ 'out/keep': '', 'web/out/old': '' }, [bash('rm -r out', { workdir: 'web' })]);
  expect([place.exists('out/keep'), results[0]]).toEqual([true, expect.stringContaining('Did you mean working_dir?')]);
});

test.each(['view', 'diagnostics'])('%s of a guessed path says what the nearest folder holds', async (tool) => {
  const files = { 'src/cart.ts': '', 'src/ui/page.ts': '', 'src/hidden.ts': '', '.crushignore': 'hidden.ts\n' };
  const { results } = await play(files, [call(tool, { file_path: 'src/main/Main.java' })]);
  expect(results[0]).toMatch(/^src\/main\/Main.java does not exist.*\nsrc holds: cart.ts, ui\/$/);
});

describe('viewing before editing', () => {
  test('a refusal shows the lines in question, and the retry lands', async () => {
    const change = edit('f', 'key300=1', 'key300=2');
    const { place, results } = await play({ f: numbered(500) }, [
      [change, edit('f', 'key9=1', 'key9=2')],
      change,
      write('f', 'short\n'),
    ]);
    expect(results[0]).toMatch(/^You have not viewed f[^]*\n295\|key295=1\n[^]*\n300\|key300=1\n/);
    expect(results[1]).toMatch(/^You have not viewed f/);
    expect(results[3]).toMatch(/have not been shown/);
    expect(place.read('f')).toBe(numbered(500).replace('key300=1', 'key300=2'));
  });

  test("after the user's save, a refusal shows their lines", async () => {
    const place = scratch();
    const saveThenWrite = () => (place.write('f', 'one\nmine\n'), write('f', 'ONE\n'));
    const { results } = await play({ f: 'one\n' }, [view('f'), saveThenWrite, write('f', 'ONE\nmine\n')], place);
    expect([results[1], place.read('f')]).toEqual([expect.stringMatching(/has changed[^]*2\|mine/), 'ONE\nmine\n']);
  });

  test.each(['.env', '../outside.txt'])('a refusal shows nothing of %s', async (file) => {
    const { place, results } = await play({ [file]: 'heron\n' }, [edit(file, 'heron', 'x'), edit(file, 'heron', 'x')]);
    expect([results.join(), place.read(file)]).toEqual([expect.not.stringContaining('heron'), 'heron\n']);
  });

  test('a write needs every line to have been shown, in any number of pages', async () => {
    const steps = [view('f'), write('f', 'new\n'), view('f', { offset: 2000 }), write('f', 'new\n')];
    const { place, results } = await play({ f: numbered(3000) }, steps);
    expect([results[1], place.read('f')]).toEqual([expect.stringContaining('lines 2001 to 3000'), 'new\n']);
  });

  test('a file that was deleted and written anew is known whole', async () => {
    const steps = [view('f'), call('delete', { path: 'f' }), write('f', 'one\n'), write('f', 'two\n')];
    const { place } = await play({ f: numbered(3000) }, steps);
    expect(place.read('f')).toBe('two\n');
  });

  test('a line that was cut counts as not shown, until it has been read to its end', async () => {
    const long = `${'x'.repeat(3000)}heron${'y'.repeat(1000)}\n`;
    const steps = [
      view('f'),
      view('f', { offset: 1, column: 2500 }),
      call('grep', { pattern: 'heron' }),
      write('f', ''),
      view('f', { offset: 1, column: 2000 }),
      write('f', 'new\n'),
    ];
    const { place, results } = await play({ f: `short\n${long}` }, steps);
    expect(results).toEqual([
      expect.stringContaining('give offset 1 and column 2000'),
      `2|…${long.slice(2500, -1)}`,
      expect.stringMatching(/^f:2:…x{250}herony{245}…\n/),
      expect.stringContaining('lines 2 to 2'),
      `2|…${long.slice(2000, -1)}`,
      expect.stringMatching(/^Rewrote f/),
    ]);
    expect(place.read('f')).toBe('new\n');
  });

  test('lines that were never shown stay so through an edit and a move, also once stored as JSON', async () => {
    const place = scratch();
    place.write('f', numbered(3000));
    const model = await serve(place, [
      view('f'),
      edit('f', 'key5=1', 'key5=2'),
      call('move', { source: 'f', destination: 'g' }),
    ]);
    const engine = await openEngine(place, { yolo: true });
    await engine.turn();
    const reopened = new KnownFiles();
    for (const item of engine.items())
      if (item.kind === 'call') reopened.learn(JSON.parse(JSON.stringify(item.result?.metadata)));
    const [path, rest] = [place.path('g'), [{ start: 2000, end: 3000 }]];
    reopened.learn({ seen: { [path]: reopened.seen.get(path)! }, unseen: { [path]: rest } });
    expect([model.results[2], reopened.unseen.get(path)]).toEqual([expect.stringMatching(/^Moved/), rest]);
  });
});

test('a name with look-alikes is found from its plain spelling, and gets no twin', async () => {
  const files = { 'cafe\u0301/Shot at 9\u202fAM.txt': 'heron\n' };
  const plain = 'caf\u00e9/Shot at 9 AM.txt';
  const { place, results } = await play(files, [view(plain), write(plain, 'egret\n')]);
  expect([results[0], place.read(Object.keys(files)[0]), place.exists('caf\u00e9')]).toEqual([
    '1|heron',
    'egret\n',
    false,
  ]);
});

test('move and delete spell a look-alike name out, and take no file in its place', async () => {
  const steps = [call('delete', { path: 'a-b.txt' }), call('move', { source: 'a-b.txt', destination: 'c' })];
  const { place, results } = await play({ 'a\u2013b.txt': 'heron\n' }, steps);
  const offer = 'a-b.txt does not exist. Did you mean "a\\u2013b.txt"?';
  expect(results).toEqual(Array(2).fill(`${offer}\nThe project's top folder holds: a\u2013b.txt`));
  expect(place.exists('a\u2013b.txt')).toBe(true);
});

test('an edit of a missing file says so, but only in the project', async () => {
  const { results } = await play({}, [edit('gone.txt', 'a', 'b'), edit('../gone.txt', 'a', 'b')]);
  expect(results[0]).toMatch(/^gone\.txt does not exist\./);
  expect(results[1]).toMatch(/^You have not viewed/);
});

test('a notebook is read as its cells, and edited by their text', async () => {
  const cell = {
    cell_type: 'code',
    source: ['x = "a"\n', 'print(x)'],
    outputs: [{ text: ['a\n'] }, { data: { 'image/png': 'iVBOR' } }],
  };
  const json = JSON.stringify({ cells: [cell], nbformat: 4 }, null, 1);
  const steps = [
    view('n.ipynb'),
    edit('n.ipynb', 'x = "a"\nprint(x)', 'x = "b"\ny = 2\nprint(x)'),
    edit('n.ipynb', '"nbformat": 4', 'oops'),
    write('n.ipynb', '{}'),
  ];
  const { place, results } = await play({ 'n.ipynb': json }, steps);
  expect(results[0]).toMatch(
    /^--- cell 1, code\nx = "a"\nprint\(x\)\n--- output\na\n--- output\n\[image\/png not shown\]\n/,
  );
  expect(results[2]).toContain('no valid notebook');
  expect(results[3]).toContain('Use edit, or delete it first');
  const source = ['x = "b"\n', 'y = 2\n', 'print(x)'];
  expect(place.read('n.ipynb')).toBe(JSON.stringify({ cells: [{ ...cell, source }], nbformat: 4 }, null, 1));
});

test('grep shows the lines around a match, or only the files', async () => {
  const steps = [call('grep', { pattern: 'heron', context: 1 }), call('grep', { pattern: 'heron', files_only: true })];
  const { results } = await play({ a: 'far\nbefore\nheron\nafter\n', b: 'heron\n', '.env': 'heron\n' }, steps);
  expect(results).toEqual([
    'a-2-before\na:3:heron\na-4-after\nb:1:heron\n[2 matches in 2 files.]',
    'a\nb\n[2 files with a match.]',
  ]);
});

describe('instructions', () => {
  test("a package that is opened by itself gets the repository's, and a subfolder's come once, on the first work there", async () => {
    const place = scratch();
    place.write('AGENTS.md', 'Top rule.');
    place.write('api/node_modules/dep/AGENTS.md', 'Foreign rule.');
    place.commitAll();
    place.root = place.path('api');
    const files = {
      'AGENTS.md': 'Package rule.',
      'db/AGENTS.md': 'Folder rule.',
      'db/sql/a': '',
      'ui/AGENTS.md': 'Unvisited rule.',
    };
    const { sent } = await play(files, [view('db/sql/a'), view('db/sql/a'), view('node_modules/dep/index.js')], place);
    expect(sent.match(/[A-Z]\w+ rule/g)).toEqual(['Top rule', 'Package rule', 'Folder rule']);
  });

  test('imports are followed for four hops, but not out of the project, into a secret or from code', async () => {
    const hops = Object.fromEntries(
      [1, 2, 3, 4, 5].map((hop) => [`docs/${hop}.md`, `Hop${hop} rule. See @${hop + 1}.md.`]),
    );
    const { sent, engine } = await play(
      {
        ...hops,
        'AGENTS.md':
          'Read @docs/1.md, @../private.md and @.env. Ask @someone. Not `see @code.md`.\n```\n@code.md\n```\n',
        '../private.md': 'Private rule.',
        '.env': 'Secret rule.',
        'code.md': 'Code rule.',
      },
      [],
    );
    expect(sent.match(/(Hop\d|Secret|Code) rule/g)).toEqual(['Hop1 rule', 'Hop2 rule', 'Hop3 rule', 'Hop4 rule']);
    expect(engine.items().filter((item) => item.kind === 'notice')).toMatchObject([
      { text: expect.stringMatching(/\.env.*secret/) },
    ]);
  });

  test("a project's import from outside it waits for a rule", async () => {
    const place = scratch();
    place.write('AGENTS.md', '@../private.md');
    place.write('../private.md', 'Private rule.');
    const model = await serve(place, []);
    const engine = await openEngine(place);
    await engine.turn();
    await engine.request('config.saveRule', {
      scope: 'user',
      draft: { effect: 'allow', kind: 'path', tool: 'view', text: place.path('../private.md') },
    });
    await engine.turn();
    expect(model.requests.map((request) => JSON.stringify(request).includes('Private rule'))).toEqual([false, true]);
    expect(engine.items().find((item) => item.kind === 'notice')?.text).toContain('imported from outside the project');
  });

  test("a home folder that is a repository does not open its files to a download's imports", async () => {
    const place = scratch();
    place.sh('git init -q ~');
    const { sent } = await play({ 'AGENTS.md': 'Own rule. @~/diary.md', '../diary.md': 'Private rule.' }, [], place);
    expect(sent.match(/[A-Z]\w+ rule/g)).toEqual(['Own rule']);
  });

  test('a turn starts with the branch and what is uncommitted', async () => {
    const place = scratch();
    place.write('a', '');
    place.commitAll();
    const { sent } = await play({ a: 'changed', 'new file': '' }, [view('a')], place);
    expect(sent.match(/Git: .*?<\/lathe>/g)).toEqual([
      expect.stringMatching(/^Git: on main. Uncommitted:\\n M a\\n\?\? .*new file/),
    ]);
  });
});
