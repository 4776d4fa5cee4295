// All secrets here are made up.
import { describe, expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, call, edit, type Step, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const KEY = 'sk_made_up-4f9a.1c77';
const maskIn = (text: string) => /\[secret:[\w.-]+:\w{6}\]/.exec(text)![0];
const PRINT_ENV = `node -e "console.log(fs.readFileSync('.e' + 'nv', 'utf8'))"`;

async function play(
  place: Scratch,
  steps: Step[],
  options: Parameters<typeof openEngine>[1] = { yolo: true },
  config = {},
) {
  const model = await serve(place, steps, config);
  const engine = await openEngine(place, options);
  await engine.turn();
  return { ...engine, model, sent: () => JSON.stringify(model.requests) };
}

describe('a value that Lathe knows to be secret is masked', () => {
  test.each([
    ['.git/config', `[remote "origin"]\n\turl = https://me:${KEY}@example.invalid/x.git\n`, 'example.invalid/x.git'],
    ['crush.json', JSON.stringify({ providers: { own: { api_key: KEY, name: 'Own' } } }), 'Own'],
    [
      'crush.json',
      JSON.stringify({ mcp: { a: { url: 'http://a.test', headers: { Authorization: `Bearer ${KEY}` } } } }),
      'Bearer',
    ],
    [
      '.cursor/mcp.json',
      JSON.stringify({ mcpServers: { a: { args: ['--api-key', KEY], url: `https://a.test/?token=${KEY}` } } }),
      'a.test',
    ],
    ['crush.json', JSON.stringify({ providers: { own: { disable: false, api_key: KEY, name: 'Own' } } }), 'Own'],
    ['.mcp.json', JSON.stringify({ args: ['--header', `Authorization: Bearer ${KEY}`, 'last'] }), '","last"]'],
    ['.git/config', `[remote "origin"]\n\turl = https://${KEY}@example.invalid/x.git\n`, '@example.invalid/x.git'],
    [
      'lib/.git/config',
      `[remote "origin"]\n\turl = https://x-access-token:${KEY}@example.invalid\n`,
      '@example.invalid',
    ],
    ['apps/web/crush.json', JSON.stringify({ providers: { own: { api_key: KEY, name: 'Own' } } }), 'Own'],
  ])('in %s', async (file, text, plain) => {
    const place = scratch();
    place.commitAll();
    place.write(file, text);
    const { sent, model, items } = await play(place, [
      view(file),
      bash(`cat ${file}`),
      call('grep', { pattern: 'sk_made', path: file }),
    ]);
    expect(model.results).toEqual(Array(3).fill(expect.stringContaining('[secret:')));
    expect(model.results[0]).toContain(plain);
    expect(sent() + JSON.stringify(items())).not.toContain(KEY);
  });

  test.each([
    ['plain', `PORT=3000\nAPI_KEY=${KEY}\n`],
    ['quoted, exported and with a comment', `PORT=3000\nexport API_KEY="${KEY}" # live\n`],
    ['as Windows saves it', `\ufeffPORT=3000\r\nAPI_KEY = ${KEY}\r\n`],
    ['named after its stage', `PORT=3000\nDB_PASSWORD_PROD=${KEY}\n`],
    ['named as MySQL has it', `PORT=3000\nMYSQL_PWD=${KEY}\n`],
    ['within a URL', `PORT=3000\nDATABASE_URL=postgres://app:${KEY}@db/shop\n`],
  ])('in what a script prints of a .env that is %s, also in a subfolder', async (_, text) => {
    const place = scratch();
    place.write('.gitignore', '.env\n');
    place.write('.crushignore', '.env\n');
    place.commitAll();
    place.write('api/.env', text);
    const { sent, model } = await play(place, [bash(PRINT_ENV, { working_dir: 'api' })]);
    expect(model.results[0]).toMatch(/PORT=3000[^]*\[secret:/);
    expect(sent()).not.toContain(KEY);
  });

  test("in a subfolder's settings that a search comes across", async () => {
    const place = scratch();
    place.write('apps/web/.cursor/mcp.json', `{ "env": { "TOKEN": "${KEY}" } }`);
    const { model } = await play(place, [call('grep', { pattern: 'TOKEN' })]);
    expect(model.results[0]).toMatch(/"TOKEN": "\[secret:TOKEN:\w{6}\]"/);
  });

  test.each([
    ['the end of a line in view', 1990, view('bundle.js')],
    ['the start of a line in view', 1990, view('bundle.js', { column: 2000 })],
    ['a line in grep', 490, call('grep', { pattern: '^=' })],
    ['the start of long output', 9990, bash('cat bundle.js')],
    ['the end of long output', 20_000, bash('head -c 40010 bundle.js')],
  ])('and so is the part of it that is left of %s', async (_, position, step) => {
    const place = scratch();
    place.write('.env', `API_KEY=${KEY}\n`);
    place.write('bundle.js', '='.repeat(position) + KEY + '='.repeat(40_000));
    const { sent, model } = await play(place, [step]);
    expect(model.results[0]).toContain('[secret:part:');
    expect(sent()).not.toMatch(/sk_made|1c77/);
  });

  test.each([
    ['its start', 'key.slice(0, 14)'],
    ['its middle', 'key.slice(4, -2)'],
    ['a line that was wrapped', "key.replace(/.{15}/, '$&\\n')"],
    ['base64', 'btoa(key)'],
    ['a header for basic authentication', "btoa('me:' + key).slice(4)"],
    ['base64 that starts one byte earlier', "btoa(':' + key).slice(2)"],
    ['base64 that starts two bytes earlier, in two lines', "btoa('a:' + key).slice(3).replace(/.{20}/, '$&\\n')"],
    ['hexadecimal', "Buffer.from(key).toString('hex')"],
    ['a URL', 'encodeURIComponent(key)'],
    ['JSON', 'JSON.stringify(key).slice(1, -1)'],
  ])('and so is what a script shows of it as %s', async (_, expression) => {
    const place = scratch();
    place.write('.env', `API_KEY='r7Qm"x2Kd/9p@Lw4+Zt8vB1n'\n`);
    const script = `process.loadEnvFile(); const key = process.env.API_KEY; console.log('<' + ${expression} + '>');`;
    place.write('show.js', script);
    const { model } = await play(place, [bash('node show.js')]);
    expect(model.results[0]).toMatch(/^<.{0,2}\[secret:part:\w{6}\].{0,4}>$/m);
  });

  test('but not the ordinary words that it is made of', async () => {
    const place = scratch();
    place.write('.env', 'JWT_SECRET=please-change-this-in-production\n');
    place.write('notes.md', 'See change-this-in-production.\n');
    expect((await play(place, [view('notes.md')])).model.results[0]).toContain('See change-this-in-production.');
  });

  test('but a password that is an ordinary word only where it stands as one', async () => {
    const place = scratch();
    place.write('.env', 'DB_PASSWORD=postgres\nNODE_ENV=development\n');
    place.write('notes.md', 'We use postgres in development.\n');
    const { model } = await play(place, [bash(PRINT_ENV), view('notes.md')]);
    expect(model.results[0]).toMatch(/DB_PASSWORD=\[secret:.*\nNODE_ENV=development/);
    expect(model.results[1]).toContain('We use postgres in development.');
  });

  test('in instructions and mentions, and a file that .env links to is no instruction', async () => {
    const place = scratch();
    place.write('.env.local', `API_KEY=${KEY}\n`);
    place.write('AGENTS.md', `Deploy with ${KEY}.`);
    place.write('CLAUDE.md', 'linked-to');
    place.sh('ln -s CLAUDE.md .env');
    const model = await serve(place, []);
    await (await openEngine(place)).turn('See @AGENTS.md');
    const sent = JSON.stringify(model.requests);
    expect(sent).toMatch(/Deploy with \[secret:[^]*Deploy with \[secret:/);
    expect(sent).not.toMatch(new RegExp(`${KEY}|linked-to`));
  });

  test('until the user allows that read, and then only for that chat and that value', async () => {
    const place = scratch();
    place.write('.env', `API_KEY=${KEY}\n`);
    place.write('copy.txt', `${KEY} later-added-9\n`);
    const addKey = () => (place.sh('echo OTHER_KEY=later-added-9 >> .env'), view('copy.txt'));
    const model = await serve(place, [view('copy.txt'), view('.env'), addKey, 'Done.', view('copy.txt')]);
    const { send, answer, chat, request } = await openEngine(place);
    send();
    await answer();
    await chat.outcome;
    const first = model.results;
    const other = await request('chats.create', { mode: 'ask' });
    await request('chat.send', { chatId: other.id, prompt: { text: 'Look.', images: [], attachments: [] } });
    await request('chat.outcome', { chatId: other.id });
    expect([...first, ...model.results].map((text) => text.includes(KEY))).toEqual([false, true, true, false]);
    expect(first[2]).not.toContain('later-added-9');
  });
});

describe('a mask is never written', () => {
  const SETTINGS = `{ "mcpServers": { "a": { "env": { "TOKEN": "${KEY}" }, "command": "old" } } }\n`;
  async function afterView(next: (mask: string) => Step) {
    const place = scratch();
    place.write('.mcp.json', SETTINGS);
    const step: Step = (_response, body) => next(maskIn(body.messages.at(-1).content)) as never;
    return { place, ...(await play(place, [view('.mcp.json'), step])) };
  }

  test.each([
    (mask: string) => edit('.mcp.json', `"${mask}" }, "command": "old"`, `"${mask}" }, "command": "new"`),
    (mask: string) => write('.mcp.json', SETTINGS.replace(KEY, mask).replace('old', 'new')),
  ])('a change of the file that holds the value keeps the value', async (change) => {
    const { place, sent } = await afterView(change);
    expect(place.read('.mcp.json')).toBe(SETTINGS.replace('old', 'new'));
    expect(sent()).not.toContain(KEY);
  });

  test.each([
    (mask: string) => write('leak', mask),
    (mask: string) => bash(`echo '${mask}' > leak`),
    () => write('leak', '[secret:FROM_ANOTHER_RUN:abc123]'),
  ])('no other file gets the mask or its value', async (change) => {
    const { place, model } = await afterView(change);
    expect([place.exists('leak'), model.results[1]]).toEqual([false, expect.stringContaining('nothing was done')]);
  });
});

test("with the home folder open, its secrets and Lathe's own settings are not read unasked", async () => {
  const place = scratch();
  place.write('../.config/gh/hosts.yml', 'user: heron\n');
  place.write('../.bash_history', 'echo heron\n');
  place.write('../notes.txt', 'heron\n');
  place.root = place.home;
  const model = await serve(place, [
    call('grep', { pattern: 'heron' }),
    view('.config/crush/crush.json'),
    bash('grep -r heron .config'),
  ]);
  const { send, answer, chat } = await openEngine(place);
  send();
  const asked = [await answer({ kind: 'deny' }), await answer({ kind: 'deny' })];
  await chat.outcome;
  expect(model.results[0]).toMatch(/^notes.txt:1:heron\n\[1 match/);
  expect(asked.map(({ reason }) => reason)).toEqual(Array(2).fill(expect.stringContaining('secrets')));
});
