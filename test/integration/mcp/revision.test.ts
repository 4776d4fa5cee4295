import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startMcp } from '#test/support/mcp.ts';

test('a server that speaks only a newer revision is said to', async () => {
  const error = { code: -32022, message: 'Unsupported protocol version', data: { supported: ['2026-07-28'] } };
  const site = createServer((_, response) =>
    response.writeHead(400).end(JSON.stringify({ jsonrpc: '2.0', id: 0, error })),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const { ready, stateOf } = await startMcp({
    local: { command: 'node', args: [resolve(import.meta.dirname, '../../fixtures/mcp-server.mjs'), 'newer'] },
    remote: { url: `http://127.0.0.1:${(site.address() as AddressInfo).port}/mcp` },
  });
  await ready();
  for (const name of ['local', 'remote'])
    expect(stateOf(name).error).toContain('only a newer revision of MCP (2026-07-28)');
});
