// Each folder of fixtures/stores is what one format of the store holds after the story below. None may ever change.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { rewind } from '#electron/engine/project/rewind.ts';
import { storedKeyName } from '#electron/engine/providers/endpoint.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import { MIGRATIONS } from '#electron/engine/store/migrations.ts';
import { createSecretStore } from '#electron/engine/store/secret-store.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, call, edit, view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const STORES = join(import.meta.dirname, '../../fixtures/stores');
const STAND_IN_HOME = '/home/someone';
const PROJECT_SETTINGS = '{ "permissions": { "allowed_tools": ["fetch"] } }';

const imagesOf = (place: Scratch) =>
  join(place.dataDir, 'snapshots', hash('sha256', place.root).slice(0, 16), 'images');

/** A store names its project by path, and each test has its own. */
function relocate(file: string, from: string, to: string) {
  const database = new DatabaseSync(file);
  const columns = database.prepare(
    `SELECT t.name AS tableName, c.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT' AND t.name NOT LIKE 'sqlite%'`,
  );
  for (const { tableName, name } of columns.all() as Record<string, string>[]) {
    database.prepare(`UPDATE ${tableName} SET ${name} = replace(${name}, ?, ?)`).run(from, to);
  }
  database.exec('VACUUM');
  database.close();
}

async function writeFixture(folder: string) {
  const place = scratch();
  place.write('cart.txt', 'one\r\n');
  place.write('crush.json', PROJECT_SETTINGS);
  const todos = call('todos', { todos: [{ content: 'Mend the totals', status: 'completed' }] });
  await serve(place, [
    [todos, view('cart.txt')],
    edit('cart.txt', 'one', 'two'),
    bash('mkdir made'),
    bash('rm cart.txt'),
    'The café totals are mended.',
  ]);
  const engine = await openEngine(place);
  const { project, chat, chatId } = engine;
  project.config.trust(project.config.untrusted.map(({ id }) => id));
  engine.send('Mend the rounding.');
  await engine.answer();
  await engine.answer({ kind: 'allow', grant: { offer: 0, lasts: 'always' } });
  await engine.answer();
  await chat.outcome;
  chat.compact();
  await chat.outcome;
  await engine.turn('A second thought.');
  project.chats.rename(chatId, 'Rounding');
  project.chats.rewind(chatId, chat.turns()[1].id);

  fs.cpSync(imagesOf(place), join(folder, 'images'), { recursive: true });
  engine.context.database.prepare('VACUUM INTO ?').run(join(folder, 'lathe.db'));
  relocate(join(folder, 'lathe.db'), place.home, STAND_IN_HOME);
  const items = JSON.stringify(engine.items().map(({ id, kind }) => ({ id, kind })));
  fs.writeFileSync(join(folder, 'items.json'), `${items}\n`);
}

test("today's format has its fixture", async () => {
  const folder = join(STORES, `format-${MIGRATIONS.length}`);
  const existed = fs.existsSync(folder);
  if (!existed) await writeFixture(folder);
  expect(existed, `${folder} has been written now: commit it`).toBe(true);
});

test.each(fs.readdirSync(STORES))('the fixture %s has the tables that its migrations make', (name) => {
  const place = scratch();
  fs.copyFileSync(join(STORES, name, 'lathe.db'), place.path('lathe.db'));
  const [stored, made] = [new DatabaseSync(place.path('lathe.db')), new DatabaseSync(':memory:')];
  for (const migration of MIGRATIONS.slice(0, Number(name.replace('format-', '')))) made.exec(migration);
  const schemaOf = (database: DatabaseSync) =>
    database.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all();
  expect(schemaOf(stored)).toEqual(schemaOf(made));
  stored.close();
});

test.each(fs.readdirSync(STORES))('a store of %s opens whole', async (name) => {
  const place = scratch();
  const file = join(place.dataDir, 'lathe.db');
  fs.cpSync(join(STORES, name, 'images'), imagesOf(place), { recursive: true });
  fs.copyFileSync(join(STORES, name, 'lathe.db'), file);
  relocate(file, STAND_IN_HOME, place.home);
  place.write('crush.json', PROJECT_SETTINGS);
  const model = await serve(place, [bash('mkdir made')]);

  const { project, context } = await openEngine(place);
  const [rewound, branch] = project.chats.list().filter(({ title }) => title === 'Rounding');
  const chat = project.chats.get(rewound.id);
  expect(context.warnings).toEqual([]);
  expect(branch.branchOf).toBe(rewound.id);
  expect(chat.state.items.all()).toMatchObject(JSON.parse(fs.readFileSync(join(STORES, name, 'items.json'), 'utf8')));
  expect(project.chats.search('second thought')).toMatchObject([{ chat: { id: branch.id } }]);
  expect(project.config.untrusted).toEqual([]);

  // The grant still holds, so nothing asks.
  project.chats.send(rewound.id, { text: 'Go on.', images: [], attachments: [] });
  expect(await chat.outcome).toBe('done');
  expect(JSON.stringify(model.requests[0].messages)).toMatch(
    /Mend the rounding[^]*Mend the totals[^]*café totals[^]*Go on/,
  );

  await rewind(project, { chatId: rewound.id, turnId: chat.turns()[0].id, restore: 'files', overwrite: [] });
  expect(place.read('cart.txt')).toBe('one\r\n');
});

test("the release's commands can be searched, and no longer offer a second run", async () => {
  const place = scratch();
  const file = join(place.dataDir, 'lathe.db');
  fs.cpSync(join(STORES, 'format-1/lathe.db'), file);
  relocate(file, STAND_IN_HOME, place.home);
  const old = new DatabaseSync(file);
  old
    .prepare("UPDATE items SET body = json_set(body, '$.verdict.reason', ?) WHERE body ->> 'name' = 'bash'")
    .run('The sandbox may have stopped this command. Allowing runs it again, outside the sandbox.');
  old.close();

  const { project } = await openEngine(place);
  const [{ chat, excerpt }] = project.chats.search('mkdir made');
  expect(excerpt).toBe('mkdir made');
  expect(JSON.stringify(project.chats.get(chat.id).state.items.all())).not.toContain('Allowing');
});

test("a key that the release saved is still the provider's", async () => {
  const place = scratch();
  const file = join(place.dataDir, 'lathe.db');
  fs.cpSync(join(STORES, 'format-1/lathe.db'), file);
  const model = await serve(place, []);
  const old = new DatabaseSync(file);
  old.prepare('INSERT INTO preferences VALUES (?, ?)').run(`secret model-key ${model.url} scripted`, '"yek-devas"');
  old.close();

  const database = openDatabase(place.dataDir, expect.unreachable);
  const reversed = (text: string) => Promise.resolve(text.split('').toReversed().join(''));
  const cipher = { encrypt: reversed, decrypt: reversed, isProtected: () => Promise.resolve(true) };
  const name = storedKeyName({ id: 'scripted', url: new URL(model.url) });
  expect(await createSecretStore(database, cipher).get(name)).toBe('saved-key');
  database.close();
});

test("the release's last rewind can still be undone", async () => {
  const place = scratch();
  const file = join(place.dataDir, 'lathe.db');
  fs.cpSync(join(STORES, 'format-1/images'), imagesOf(place), { recursive: true });
  fs.copyFileSync(join(STORES, 'format-1/lathe.db'), file);
  relocate(file, STAND_IN_HOME, place.home);
  const old = new DatabaseSync(file);
  const { id, branch_of } = old.prepare('SELECT id, branch_of FROM chats WHERE branch_of IS NOT NULL').get()!;
  const { hash: saved } = old.prepare("SELECT after_hash AS hash FROM file_changes WHERE source = 'tool'").get()!;
  const steps = [{ path: place.path('cart.txt'), turnId: 'turn', from: { hash: saved, mode: 0o100644 } }];
  const record = JSON.stringify({ chatId: id, successorId: branch_of, steps });
  old.prepare('INSERT INTO preferences VALUES (?, ?)').run(`rewind:${place.root}`, record);
  old.close();

  const { request, chat, chatId } = await openEngine(place, { chatId: String(branch_of) });
  const { restores } = await request('changes.list', { chatId, scope: {} });
  await request('changes.undo', { restoreId: restores[0].id });
  expect(place.read('cart.txt')).toBe('two\r\n');
  expect(chat.turns().map(({ text }) => text)).toEqual(['Mend the rounding.', 'A second thought.']);
  expect(await request('chats.list')).toMatchObject([{ id: chatId }]);
});
