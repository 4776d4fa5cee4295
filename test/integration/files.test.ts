import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openEngine } from '#test/support/engine.ts';
import { bash, ScriptedModel } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

async function withModel() {
  const [place, model] = [scratch(), await ScriptedModel.start()];
  onTestFinished(() => model.close());
  place.configure(model.config());
  return { place, model };
}

describe('the window can reach', () => {
  test('nothing outside the workspace, by any path or link', async () => {
    const place = scratch();
    place.write('../private/key.txt', 'secret');
    symlinkSync(place.path('../private'), place.path('link'));
    const { request } = await openEngine(place);
    for (const path of ['../private/key.txt', place.path('../private/key.txt'), 'link/key.txt']) {
      await expect(request('files.read', { path })).rejects.toThrow('outside the project');
      await expect(request('files.save', { path, base: 'secret', text: '' })).rejects.toThrow('outside the project');
      expect(await request('files.locate', { names: [{ name: path, orEnding: true }] })).toEqual([[]]);
    }
    expect(await request('files.list', { folders: ['link', '../private'] })).toEqual([]);
    await expect(request('files.read', { workspace: place.path('../private'), path: 'key.txt' })).rejects.toThrow(
      'worktree',
    );
  });

  test('git’s own files and read-only ones only to read', async () => {
    const place = scratch();
    place.write('fixed.txt', 'one', 0o444);
    place.commitAll();
    const { request } = await openEngine(place);
    await expect(request('files.save', { path: '.git/hooks/pre-commit', text: 'x' })).rejects.toThrow('git’s own');
    await expect(request('files.save', { path: 'fixed.txt', base: 'one', text: 'x' })).rejects.toThrow('read-only');
    expect(await request('files.read', { path: 'fixed.txt' })).toMatchObject({
      text: 'one',
      readOnly: 'It is read-only.',
    });
  });
});

describe('a save', () => {
  test('changes only the typed line of a file with odd bytes, mixed line ends and a mode', async () => {
    const place = scratch();
    place.write('run', Buffer.from('n=1\r\ncaf\xe9\nend', 'latin1'));
    chmodSync(place.path('run'), 0o750);
    const { request } = await openEngine(place);
    const base = 'n=1\ncaf\ufffd\nend';
    await expect(request('files.save', { path: 'run', base, text: `é${base}` })).rejects.toThrow('not valid UTF-8');
    await request('files.save', { path: 'run', base, text: base.replace('1', '2') });
    expect(place.bytes('run').toString('latin1')).toBe('n=2\r\ncaf\xe9\nend');
    expect(statSync(place.path('run')).mode & 0o777).toBe(0o750);
  });

  test('neither replaces a file that has appeared nor brings back one that has gone', async () => {
    const place = scratch();
    place.write('new.txt', 'theirs');
    const { request } = await openEngine(place);
    expect((await request('files.save', { path: 'new.txt', text: 'mine' })).state).toBe('conflict');
    expect((await request('files.save', { path: 'gone.txt', base: 'a', text: 'b' })).state).toBe('conflict');
    expect([place.read('new.txt'), place.exists('gone.txt')]).toEqual(['theirs', false]);
  });

  test('while a command runs is the user’s, and the command keeps its own changes', async () => {
    const { place, model } = await withModel();
    place.write('notes.txt', 'one\n');
    model.play(bash('touch ~/started; until grep -q my notes.txt; do sleep 0.05; done; echo made > made.txt'));
    const { request, turn, chatId } = await openEngine(place, { yolo: true });
    const ended = turn();
    await expect.poll(() => place.exists('../started')).toBe(true);
    await request('files.save', { path: 'notes.txt', base: 'one\n', text: 'my one\n' });
    await ended;
    const { files } = await request('changes.list', { chatId, scope: {} });
    expect(files.map(({ path }) => path)).toEqual(['made.txt']);
  });
});

test('git’s states count from the root, also in a package of a repository', async () => {
  const place = scratch();
  for (const file of ['old.txt', '../other.txt']) place.write(file, 'one');
  place.sh('cd .. && git init -q && git add shop other.txt && git commit -qm first');
  for (const file of ['old.txt', '../other.txt', 'new dir/ä.txt']) place.write(file, 'two');
  const { request } = await openEngine(place);
  expect(await request('files.gitStates', {})).toEqual([
    ['old.txt', 'modified'],
    ['new dir/', 'untracked'],
  ]);
});

test('a file that a command made is checked, also without git', async () => {
  const { place, model } = await withModel();
  model.play(bash('echo "export const a = missing;" > made.ts'));
  const { request, turn, chatId } = await openEngine(place, { yolo: true });
  await turn();
  await request('lsp.recheck', { chatId });
  expect((await request('lsp.state')).problems.items).toMatchObject([{ path: 'made.ts' }]);
});

describe('a mention', () => {
  const CART = 'export class Cart {\n  total() {\n    return 1;\n  }\n  clear() {}\n}\n';
  const RUBY = 'def first\n  1\nend\n\ndef second\n  2\nend\n';

  test.for([
    ['@cart.ts:2-3.', [2, 3]],
    ['@cart.ts#L5', [5]],
    ['(@cart.ts#total)', [2, 3, 4]],
    ['@cart.ts#Cart.clear', [5]],
    ['@"no server.ruby":2', [2]],
    ['@"no server.ruby#first"', [1, 2, 3]],
  ] as const)('%s attaches just those lines', async ([text, lines]) => {
    const { place } = await withModel();
    place.write('cart.ts', CART);
    place.write('no server.ruby', RUBY);
    const { turn, items } = await openEngine(place);
    await turn(text);
    const [attached] = items().find((item) => item.kind === 'user')!.attachments;
    expect(attached.text.match(/\d+(?=\|)/g)?.map(Number)).toEqual(lines);
  });

  test('of a missing symbol is reported, and a package is not', async () => {
    const { place } = await withModel();
    place.write('cart.ts', CART);
    place.write('types/shop.ts', '');
    const { turn, items } = await openEngine(place);
    await turn('@cart.ts#gone and @types/node');
    const notices = JSON.stringify(items().filter((item) => item.kind === 'notice'));
    expect(notices).toContain('declares no `gone`');
    expect(notices).not.toContain('types/node');
  });
});
