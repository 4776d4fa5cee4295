import { describe, expect, test } from 'vitest';
import { MAX_SNAPSHOT_FILE_BYTES } from '#electron/engine/checkpoints/coverage.ts';
import { openChat } from '#test/integration/sandbox/support.ts';
import { bash } from '#test/support/scripted-model.ts';
import { available, repository } from './support.ts';

describe.runIf(available)("git that discards the user's uncommitted work", { timeout: 180_000 }, () => {
  test.each([
    'git restore a.txt',
    'git checkout -- .',
    'git checkout a.txt',
    'git restore --source=stash a.txt',
    'git checkout -- a.txt && echo new > c.txt && git add c.txt && git commit -qm New',
    'git rm -f a.txt',
  ])('a default rewind brings it back after %s', async (command) => {
    const place = repository();
    place.write('a.txt', 'mine\n');
    const { engine } = await openChat(place, [bash(command)]);
    await engine.turn();
    expect(place.sh('cat a.txt || true')).not.toContain('mine');
    const { chatId, chat } = engine;
    await engine.request('changes.rewind', { chatId, turnId: chat.turns()[0].id, restore: 'files', overwrite: [] });
    expect(place.read('a.txt')).toBe('mine\n');
  });

  test('it asks where no snapshot holds the work, and only there', async () => {
    const place = repository();
    const large = 'x'.repeat(MAX_SNAPSHOT_FILE_BYTES + 1);
    place.write('pkg/p.txt', large);
    place.write('a.txt', 'mine\n');
    const asking = [
      'git restore .',
      'git -C pkg checkout p.txt',
      'git rm -rf pkg',
      'git mv -f a.txt pkg/p.txt',
      'git checkout -f',
      'git switch --discard-changes main',
      'git reset --hard',
    ];
    const { model, engine } = await openChat(place, [bash('git restore a.txt && git restore --staged .')]);
    await engine.turn();
    for (const command of asking) {
      model.play(bash(command));
      const turn = engine.turn();
      expect(JSON.stringify(await engine.answer({ kind: 'deny' }))).toContain('It destroys `pkg/p.txt`');
      await turn;
    }
    expect([place.read('a.txt'), place.read('pkg/p.txt').length]).toEqual(['one\n', large.length]);
  });
});
