// The real engine against llama.cpp's server and a trained model. The server's own LLAMA_ARG_* variables name the model.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { openEngine } from '#test/support/engine.ts';
import { startSite } from '#test/support/site.ts';
import { scratch } from '#test/support/unit.ts';

const WINDOW = 8192;
/** The server answers to any name, and one of OpenAI's makes the type `openai` speak Responses. */
const PROTOCOLS = [
  { protocol: 'chat', type: 'openai-compat', model: 'small' },
  { protocol: 'responses', type: 'openai', model: 'gpt-small' },
  { protocol: 'anthropic', type: 'anthropic', model: 'small' },
];

let server: ChildProcess | undefined;
let origin = '';

beforeAll(async () => {
  if (!process.env.LLAMA_ARG_MODEL && !process.env.LLAMA_ARG_HF_REPO) {
    throw new Error('Set LLAMA_ARG_MODEL to a GGUF file that can call tools. See docs/models.md.');
  }
  const free = await startSite(() => {});
  await free.close();
  origin = free.url;
  const flags = `--host 127.0.0.1 --port ${free.port} --ctx-size ${WINDOW} --parallel 1 --jinja --temp 0`.split(' ');
  const started = (server = spawn('llama-server', flags, { stdio: ['ignore', 'ignore', 'pipe'] }));
  let log = '';
  started.stderr.on('data', (text) => (log = (log + text).slice(-2000)));
  const ended = once(started, 'close').then(() => Promise.reject(new Error(`llama-server ended:\n${log}`)));
  const isReady = () =>
    fetch(`${origin}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  await Promise.race([ended, vi.waitUntil(isReady, { timeout: 30 * 60_000, interval: 500 })]);
});

afterAll(() => void server?.kill('SIGKILL'));

describe.each(PROTOCOLS)('$protocol', ({ protocol, type, model }) => {
  async function start() {
    const place = scratch();
    place.write('notes.txt', 'The password is swordfish.\n');
    const settings = {
      providers: { live: { type, base_url: `${origin}/v1`, models: [{ id: model, default_max_tokens: 400 }] } },
      models: { large: { provider: 'live', model } },
    };
    place.configure(settings);
    const engine = await openEngine(place);
    // One tool keeps the prompt short, and leaves a small model nothing to do harm with.
    const others = engine.workspace.services
      .tools()
      .map(({ name }) => name)
      .filter((name) => name !== 'view');
    await engine.project.config.edit('user', ['options', 'disabled_tools'], others);
    const replies = () => engine.items().filter((item) => item.kind === 'assistant');
    async function turn(text: string) {
      // With a title of its own, the chat asks the model for none.
      engine.project.chats.send(engine.chatId, { text, images: [], attachments: [] }, { title: 'Live' });
      return engine.chat.outcome;
    }
    const story = () =>
      JSON.stringify(
        engine.items().filter(({ kind }) => kind !== 'epoch'),
        undefined,
        1,
      );
    return { engine, replies, turn, story };
  }

  test('a tool round trip, then Stop, then a compaction, and the chat goes on', async () => {
    const { engine, replies, turn, story } = await start();
    expect(await turn('Call the view tool with the file_path "notes.txt". Then tell me the password.'), story()).toBe(
      'done',
    );
    expect(engine.calls()[0], story()).toMatchObject({ name: 'view', state: 'done' });
    expect(replies().at(-1)?.text, story()).toContain('swordfish');
    expect(replies()[0]).toMatchObject({ usage: { cost: 0 } });
    expect((replies()[0]?.replay as { protocol?: string } | undefined)?.protocol ?? 'chat').toBe(protocol);
    await expect.poll(() => engine.shown().status.context?.window).toBe(WINDOW);

    const stopped = turn('Now write a long poem about the sea.');
    await expect.poll(() => engine.shown().items.at(-1)).toMatchObject({ kind: 'assistant', state: 'streaming' });
    await engine.chat.stop();
    expect(await stopped).toBe('stopped');

    engine.chat.compact();
    expect(await engine.chat.outcome, story()).toBe('done');
    expect(engine.items().at(-1)).toMatchObject({ compaction: { summary: expect.stringMatching(/# Notes\n\S/) } });
    expect(await turn('Forget the poem. Reply with the word OK.'), story()).toBe('done');
  });
});
