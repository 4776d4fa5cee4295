import { describe, expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, call, edit, type Step, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

async function start(steps: Step[], { files = {}, config = {}, yolo = false } = {}) {
  const place = scratch();
  for (const [name, text] of Object.entries<string | Buffer>(files)) place.write(name, text);
  const model = await serve(place, steps, config);
  const engine = await openEngine(place, { yolo });
  engine.send();
  return { place, model, engine };
}

const lines = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1}.\n`).join('');

describe('the calls of one reply', () => {
  test('nothing overtakes an edit or a command', async () => {
    const { model, engine } = await start(
      [[view('a.txt'), edit('a.txt', 'one', 'two'), view('a.txt'), bash('echo three > a.txt'), view('a.txt')]],
      { files: { 'a.txt': 'one\n' }, yolo: true },
    );
    expect(await engine.chat.outcome).toBe('done');
    expect([0, 2, 4].map((index) => /one|two|three/.exec(model.results[index])?.[0])).toEqual(['one', 'two', 'three']);
  });

  test('neighbouring reads run together, and one grant settles the questions that it covers', async () => {
    const files = { '../notes/a.txt': 'first', '../notes/b.txt': 'second' };
    const { model, engine } = await start([[view('../notes/a.txt'), view('../notes/b.txt')]], { files });
    await expect.poll(() => engine.chat.state.approvals.list()).toHaveLength(2);
    const { offers } = await engine.approval();
    await engine.answer({ kind: 'allow', grant: { offer: offers.length - 1, lasts: 'chat' } });
    expect(await engine.chat.outcome).toBe('done');
    expect(model.results).toEqual([expect.stringContaining('first'), expect.stringContaining('second')]);
  });

  test('a malformed, unknown or ill-fitting call gets its cause, and the turn goes on', async () => {
    const { model, engine } = await start(
      [
        [
          call('view', '{"file_path": "a'),
          call('peek'),
          call('view', { file_path: 3 }),
          call('ls', '[]'),
          view('a.txt', { limit: null }),
        ],
      ],
      { files: { 'a.txt': 'fine' } },
    );
    expect(await engine.chat.outcome).toBe('done');
    const causes = [/not valid JSON/, /no tool named peek.*view/, /file_path/, /JSON object/, /fine/];
    expect(model.results).toEqual(causes.map((cause) => expect.stringMatching(cause)));
  });

  test('Deny runs nothing and passes the note on, and the turn goes on', async () => {
    const { place, model, engine } = await start([bash('touch made')]);
    await engine.answer({ kind: 'deny', note: 'Use the Makefile.' });
    expect(await engine.chat.outcome).toBe('done');
    expect(model.results[0]).toMatch(/denied[^]*Use the Makefile/);
    expect(place.exists('made')).toBe(false);
    expect(engine.calls()[0].state).toBe('denied');
  });
});

describe('a review', () => {
  test('holds every neighbouring edit, with a choice for each file', async () => {
    const { place, model, engine } = await start(
      [
        view('a.txt'),
        [edit('a.txt', 'line 2.', 'two'), edit('a.txt', 'line 40.', 'forty'), write('b.txt', 'b'), write('c.txt', 'c')],
      ],
      { files: { 'a.txt': lines(50) } },
    );
    const asked = await engine.answer({ kind: 'allow', files: [{ path: 'b.txt', keep: false }] });
    expect(asked.subject).toMatchObject({
      files: [{ path: 'a.txt', added: 2 }, { path: 'b.txt', status: 'added' }, { path: 'c.txt' }],
    });
    expect(await engine.chat.outcome).toBe('done');
    expect(place.read('a.txt')).toBe(lines(50).replace('line 2.', 'two').replace('line 40.', 'forty'));
    expect([place.exists('b.txt'), place.read('c.txt')]).toEqual([false, 'c']);
    expect(model.results[3]).toMatch(/dropped/);
  });

  test("writes the user's version with the file's line ends, and the model edits on without a view", async () => {
    const { place, model, engine } = await start(
      [view('a.txt'), edit('a.txt', 'red', 'amber'), edit('a.txt', 'mine', 'ours')],
      {
        files: { 'a.txt': '\ufeffred\r\nblue\r\n' },
      },
    );
    await engine.answer({ kind: 'allow', files: [{ path: 'a.txt', keep: true, text: 'mine\nblue\n' }] });
    await engine.answer();
    await engine.chat.outcome;
    expect(model.results[1]).toMatch(/-amber\n\+mine/);
    expect(place.read('a.txt')).toBe('\ufeffours\r\nblue\r\n');
  });

  test('stays open when the encoding cannot hold what was typed', async () => {
    const latin1 = Buffer.from('n=1\ncaf\xe9\n', 'latin1');
    const { place, engine } = await start([view('a.txt'), edit('a.txt', 'n=1', 'n=2')], { files: { 'a.txt': latin1 } });
    const files = [{ path: 'a.txt', keep: true, text: 'n=€\ncaf\ufffd\n' }];
    await expect(engine.answer({ kind: 'allow', files })).rejects.toThrow(/not valid UTF-8/);
    await engine.answer();
    await engine.chat.outcome;
    expect(place.bytes('a.txt').toString('latin1')).toBe('n=2\ncaf\xe9\n');
  });

  test('leaves out the files that a rule allows, and Deny does not undo that rule', async () => {
    const place = scratch();
    await serve(place, [[write('out/a.txt', 'a'), write('src/b.txt', 'b')]], { allow: { write: [place.path('out')] } });
    const engine = await openEngine(place);
    engine.send();
    expect((await engine.answer({ kind: 'deny' })).subject).toMatchObject({ files: [{ path: 'src/b.txt' }] });
    await engine.chat.outcome;
    expect([place.exists('out/a.txt'), place.exists('src/b.txt')]).toEqual([true, false]);
  });
});

describe('the agent tool', () => {
  test('searches in a context of its own, can only read, and meets the same gate', async () => {
    const { place, model, engine } = await start(
      [
        call('agent', { prompt: 'Where is the total?' }),
        [view('a.txt'), write('b.txt', 'b'), view('.env')],
        'In a.txt:1.',
        edit('a.txt', 'total', 'sum'),
      ],
      { files: { 'a.txt': 'total', '.env': 'KEY=1' } },
    );
    expect((await engine.answer({ kind: 'deny' })).subject).toEqual({ kind: 'read', paths: ['.env'] });
    expect(await engine.chat.outcome).toBe('done');
    const [, inner] = model.requests;
    expect(inner.messages.slice(1)).toEqual([{ role: 'user', content: 'Where is the total?' }]);
    expect(inner.tools.map((tool) => tool.function.name).toSorted()).toEqual([
      'definition',
      'diagnostics',
      'glob',
      'grep',
      'ls',
      'references',
      'view',
    ]);
    expect(model.results).toEqual(['In a.txt:1.', expect.stringMatching(/view/i)]);
    expect([place.read('a.txt'), place.exists('b.txt')]).toEqual(['total', false]);
  });
});
