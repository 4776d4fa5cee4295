import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { turnIdsOf } from '#electron/engine/project/rewind.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

/** Its trigrams, which the search index holds, are too rare to turn up by chance. */
const SECRET = 'жщюфэъ';

test('a deleted chat takes its branches along, and leaves no text in the store, its log or its index', async () => {
  const place = scratch();
  await serve(place, [bash(`touch made # ${SECRET}`), `You said ${SECRET}.`, `${SECRET} again. `.repeat(2000)]);
  const { request, turn, project, chatId } = await openEngine(place, { yolo: true });
  const other = project.chats.create({ mode: 'ask' });
  await turn(`My password is ${SECRET}`);
  await turn(`Remember ${SECRET}`);
  await request('changes.rewind', { chatId, turnId: turnIdsOf(project, chatId)[1], restore: 'chat', overwrite: [] });
  const filesWithText = () =>
    fs
      .readdirSync(place.dataDir)
      .filter((name) => name.startsWith('lathe.db'))
      .filter((name) => /жщю|щюф|юфэ|фэъ/.test(fs.readFileSync(join(place.dataDir, name), 'utf8')));
  expect([filesWithText().length > 0, project.chats.list().length]).toEqual([true, 3]);

  await request('chat.delete', { chatId });
  expect(project.chats.list().map(({ id }) => id)).toEqual([other.id]);
  expect(filesWithText()).toEqual([]);
});
