import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { everythingServer, filesystemServer } from '#test/support/mcp-programs.ts';
import { startMcp } from '#test/support/mcp.ts';
import { startSite } from '#test/support/site.ts';
import { scratch } from '#test/support/unit.ts';

async function freePort() {
  const site = await startSite(() => {});
  await site.close();
  return site.port;
}

async function serveEverything(transport: string, port: number) {
  const { command, args, env } = everythingServer(transport);
  const child = spawn(command, args, { env: { ...env, PORT: String(port) }, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  const kill = () => (child.kill('SIGKILL'), exited.then(() => {}));
  onTestFinished(kill);
  let output = '';
  child.stderr.on('data', (text) => (output += text));
  await expect.poll(() => output).toContain(`port ${port}`);
  return kill;
}

test('the filesystem server keeps the folder that the user gave it', async () => {
  const place = scratch();
  place.write('../notes/a.txt', 'crème');
  const mcp = await startMcp({ servers: { files: filesystemServer(place.path('../notes')) } }, { place });
  await mcp.ready();
  const path = place.path('../notes/a.txt');
  expect(await mcp.call('mcp_files_read_text_file', { path })).toMatchObject({
    title: `files: read_text_file ${path}`,
    content: 'crème',
    effects: [{ kind: 'mcp', server: 'files', tool: 'read_text_file', input: { path } }],
  });
  expect(await mcp.call('mcp_files_list_directory', { path: place.root })).toMatchObject({ failed: true });
  expect(mcp.names()).not.toContain('list_mcp_resources');
});

test.each([
  ['stdio', undefined, undefined],
  ['streamableHttp', 'http', '/mcp'],
  ['sse', 'sse', '/sse'],
  ['sse', undefined, '/sse'],
])('the everything server over %s, with the type %s', async (transport, type, path) => {
  const port = await freePort();
  if (path) await serveEverything(transport, port);
  const mcp = await startMcp({ all: path ? { type, url: `http://127.0.0.1:${port}${path}` } : everythingServer() });
  await mcp.ready();

  expect((await mcp.call('mcp_all_get-sum', { a: 2, b: 3 })).content).toContain('is 5');
  expect((await mcp.call('mcp_all_get-tiny-image')).images).toMatchObject([{ mediaType: 'image/png' }]);
  const weather = await mcp.call('mcp_all_get-structured-content', { location: 'Chicago' });
  expect(JSON.parse(weather.content)).toHaveProperty('temperature');

  const progress: unknown[] = [];
  const report = ({ text = '' }) => void progress.push(text);
  await mcp.call('mcp_all_trigger-long-running-operation', { duration: 0.1, steps: 2 }, { report });
  expect(progress[0]).toBe('50%');

  const { content } = await mcp.call('list_mcp_resources', { mcp_name: 'all' });
  expect(content).toContain('(template)');
  const uri = content.split(' | ')[0];
  const resource = await mcp.call('read_mcp_resource', { mcp_name: 'all', uri });
  expect(resource.content).toContain(`[Resource ${uri}]\n#`);
  expect(resource.effects).toMatchObject([{ kind: 'mcp', server: 'all', input: { uri } }]);
});

test.each([
  ['streamableHttp', '/mcp'],
  ['sse', '/sse'],
])('over %s, a call fails when the server dies, and the next one finds it back', async (transport, path) => {
  const port = await freePort();
  const kill = await serveEverything(transport, port);
  const mcp = await startMcp({ all: { url: `http://127.0.0.1:${port}${path}` } });
  await mcp.ready();
  const call = mcp.call(
    'mcp_all_trigger-long-running-operation',
    { duration: 600, steps: 6000 },
    { report: () => void kill() },
  );
  await expect(call).rejects.toThrow(/"all" failed\. (Could not reach|Its event stream ended)/);
  await mcp.ready();
  await serveEverything(transport, port);
  expect((await mcp.call('mcp_all_echo', { message: 'back' })).content).toContain('back');
});
