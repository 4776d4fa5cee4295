// Pre-flight, the project's diagnostics and references in a large repository, against the compiler and the bare server.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import * as lsp from 'vscode-languageserver-protocol/node';
import { uriOf } from '#electron/engine/lsp/connection.ts';
import { LanguageServers } from '#electron/engine/lsp/language-servers.ts';
import { shippedCompiler } from '#electron/engine/lsp/typescript.ts';
import { fixedConfig } from '../support/fixed-config.ts';
import type { Scratch } from '../support/scratch.ts';
import { FILES, FOLDERS, writeLargeRepository } from './large-repository.ts';
import { inTurns, median, type Row, TWO_FRAMES } from './row.ts';

const SHARED_FILE = 'packages/p0/src/d0/f0.ts';
const IMPORTERS = FILES / FOLDERS - 1;
const signal = new AbortController().signal;

async function timeOf(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** From the server's start to its answer, for a caller that knows where the name is. */
async function askBareServer(root: string): Promise<void> {
  const server = spawn(shippedCompiler(), ['--lsp', '--stdio'], { cwd: root });
  const rpc = lsp.createMessageConnection(server.stdout, server.stdin);
  rpc.onRequest(() => null);
  rpc.listen();
  await rpc.sendRequest('initialize', { processId: process.pid, rootUri: uriOf(root), capabilities: {} });
  await rpc.sendNotification('initialized', {});
  const [uri, text] = [uriOf(join(root, SHARED_FILE)), readFileSync(join(root, SHARED_FILE), 'utf8')];
  await rpc.sendNotification('textDocument/didOpen', {
    textDocument: { uri, text, version: 1, languageId: 'typescript' },
  });
  const position = { line: 0, character: 'export const '.length };
  const context = { includeDeclaration: true };
  const found = await rpc.sendRequest<unknown[]>('textDocument/references', {
    textDocument: { uri },
    position,
    context,
  });
  assert.equal(found.length, 1 + 2 * IMPORTERS);
  rpc.dispose();
  server.kill('SIGKILL');
}

export async function measureLanguageServers(place: Scratch): Promise<Row[]> {
  writeLargeRepository(place);
  const { root, dataDir, env } = place;
  const context = { root, dataDir, environment: () => Promise.resolve(env), emit() {}, warn: assert.fail };
  const path = place.path(SHARED_FILE);
  const before = place.bytes(SHARED_FILE);
  const preflight = async (name: string) => {
    const after = Buffer.from(before.toString().replace('shared0', name));
    const report = await servers.preflight([{ path, before, after }], { signal, mayReveal: () => true });
    assert.deepEqual([report?.state, report?.items.length], ['fresh', IMPORTERS]);
  };
  const references = async () => {
    const query = { want: 'references', symbol: 'shared0', scope: root, mayReveal: () => true } as const;
    assert.equal((await servers.findSymbol(query, signal)).symbols[0].references.length, 1 + 2 * IMPORTERS);
  };
  const pauses: number[] = [];
  const watched = async (work: () => Promise<unknown>) => {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    const time = await timeOf(work);
    delays.disable();
    pauses.push(delays.max / 1e6);
    return time;
  };

  let servers!: LanguageServers;
  const [compiler, bare, referenced, checked, , preflown] = await inTurns(3, [
    () => timeOf(() => assert.equal(spawnSync(shippedCompiler(), ['--noEmit'], { cwd: root }).status, 0)),
    () => timeOf(() => askBareServer(root)),
    () => {
      servers = new LanguageServers(context as never, fixedConfig());
      return watched(references);
    },
    () => watched(async () => assert.equal((await servers.checkProject()).checked, FILES)),
    () => watched(() => preflight('first')),
    () => watched(() => preflight('second')).finally(() => servers.close()),
  ]);
  const tsc = { unit: 'ms', against: '`tsc --noEmit`', baseline: median(compiler) } as const;
  return [
    { name: `A warm pre-flight that breaks ${IMPORTERS} files`, figure: median(preflown), ...tsc, limit: 0.5 },
    { name: "The project's diagnostics", figure: median(checked), ...tsc, limit: 2 },
    {
      name: '`references`, with the start of the server',
      unit: 'ms',
      figure: median(referenced),
      against: 'the bare server',
      baseline: median(bare),
      limit: 2,
    },
    // Of the last round, since the first one compiles Lathe's source.
    { name: 'The longest pause in these', figure: Math.max(...pauses.slice(-4)), ...TWO_FRAMES },
  ];
}
