import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { filesystemServer } from '#test/support/mcp-programs.ts';
import { bash, call, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const writeFile = (path: string) => call('mcp_files_write_file', { path, content: 'new' });
const allowed_tools = ['mcp_files_write_file', 'mcp_files_read_text_file'];

test.each([false, true])('Plan runs an allowed MCP tool only if it only reads (yolo: %s)', async (yolo) => {
  const place = scratch();
  place.write('f', 'old');
  const steps = [call('mcp_files_read_text_file', { path: place.path('f') }), writeFile(place.path('f'))];
  await serve(place, steps, { mcp: { files: filesystemServer(place.root) }, permissions: { allowed_tools } });
  const { send, answer, chat, calls } = await openEngine(place, { mode: 'plan', yolo });
  send();
  if (!yolo)
    expect(await answer({ kind: 'deny' })).toMatchObject({ offers: [], reason: expect.stringContaining('Plan') });
  await chat.outcome;
  expect([place.read('f'), ...calls().map(({ state }) => state)]).toEqual(['old', 'done', 'denied']);
});

test.each(['mcp_files_write_file', 'edit', '*'])(
  'a deny rule for %s in a folder holds for the paths among the arguments',
  async (tool) => {
    const place = scratch();
    place.write('vendor/f', 'old');
    place.sh('ln -s vendor linked');
    const spellings = [place.path('vendor/f'), 'vendor/f', 'linked/f', pathToFileURL(place.path('vendor/f')).href];
    const lathe = { deny: { paths: [{ tool, path: place.path('vendor') }] } };
    await serve(place, [...spellings, place.path('free')].map(writeFile), {
      mcp: { files: filesystemServer(place.root) },
      lathe,
    });
    const { turn, calls } = await openEngine(place, { yolo: true });
    await turn();
    expect(calls().map(({ verdict }) => verdict?.basis)).toEqual([...spellings.map(() => 'deny-rule'), 'yolo']);
    expect([place.read('vendor/f'), place.read('free')]).toEqual(['old', 'new']);
  },
);

test("Activity has a command's folder, and a refusal that came after the user's yes", async () => {
  const place = scratch();
  place.write('src/a', '');
  await serve(place, [bash('ls', { working_dir: 'src' }), write('b', '')]);
  const { send, approval, answer, chat, request, chatId } = await openEngine(place);
  send();
  await approval();
  await request('config.saveRule', {
    scope: 'user',
    draft: { effect: 'deny', kind: 'path', tool: 'write', text: place.path('b') },
  });
  await answer();
  await chat.outcome;
  expect(await request('permissions.activity')).toMatchObject([
    { chatId, tool: 'write', verdict: { outcome: 'refuse' } },
    { tool: 'write', answer: 'allowed' },
    { tool: 'bash', folder: 'src' },
  ]);
});

test.each(['', 'a'])('a long result is cut between characters, saved, and paged unasked', async (start) => {
  const place = scratch();
  const text = `${start}${'\u{1F680}'.repeat(20_000)}heron${'\u{1F680}'.repeat(20_000)}`;
  place.write('f', text);
  const search = (_response, body) =>
    call('grep', { pattern: 'heron', path: /are in (\S+);/.exec(body.messages.at(-1).content)![1] });
  const steps = [call('mcp_files_read_text_file', { path: place.path('f') }), search];
  const model = await serve(place, steps, {
    mcp: { files: filesystemServer(place.root) },
    permissions: { allowed_tools },
  });
  await (await openEngine(place)).turn();
  expect(model.results[0].length).toBeLessThan(50_000);
  expect(model.results[0].replace(/\[….*…\]|\[All .*\]/g, '')).toMatch(/^[a\n\u{1F680}]+$/u);
  expect(model.results[1]).toContain('\u{1F680}heron\u{1F680}');
});
