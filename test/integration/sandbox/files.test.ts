import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bash, call, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { hasOwnSandbox, openChat } from './support.ts';

describe.runIf(hasOwnSandbox)("a chat's files", () => {
  test('/tmp lasts, is the same to the file tools, and belongs to one chat', async () => {
    const place = scratch();
    const folder = `/tmp/${randomUUID()}`;
    const { model, engine } = await openChat(place, [
      write(`${folder}/make.sh`, 'echo heron > made\n'),
      bash('sh make.sh', { working_dir: folder }),
      bash(`cat ${folder}/made`),
      view(`${folder}/made`),
      call('grep', { pattern: 'her.n$', path: folder }),
    ]);
    await engine.turn();
    expect(model.results.slice(2)).toEqual(Array(3).fill(expect.stringContaining('heron')));
    expect(fs.existsSync(folder)).toBe(false);

    const other = await openChat(place, [bash(`sh -c 'cat ${folder}/made'`)]);
    await other.engine.turn();
    expect(other.model.results[0]).toContain('No such file');
  });

  test('a command outside the sandbox gets the files of /tmp that it names, and what it makes there comes back', async () => {
    const [body, reply] = [`/tmp/${randomUUID()}`, `/tmp/${randomUUID()}`];
    onTestFinished(() => [body, reply].forEach((file) => fs.rmSync(file, { force: true })));
    const outside = bash(`sh post.sh ${body} > ${reply}`, { outside_sandbox: true });
    const round = (text: string) => [bash(`sh -c 'echo ${text} > ${body}'`), outside, view(reply)];
    const place = scratch();
    place.write('post.sh', 'tr a-z A-Z < $1');
    const { model, engine } = await openChat(place, [...round('heron'), ...round('egret')]);
    const outcome = engine.turn();
    await engine.answer();
    await engine.answer();
    await outcome;
    expect([model.results[2], model.results[5]]).toEqual([
      expect.stringContaining('HERON'),
      expect.stringContaining('EGRET'),
    ]);
  });

  test("a socket in the user's home folder cannot be reached", async () => {
    const place = scratch();
    const server = createServer((socket) => socket.end('reached'));
    await once(server.listen(place.path('../agent.sock')), 'listening');
    onTestFinished(() => void server.close());
    place.write(
      'call.cjs',
      "require('net').connect('../agent.sock').on('error', () => console.log('closed')).pipe(process.stdout)",
    );
    const { model, engine } = await openChat(place, [bash('node call.cjs')]);
    await engine.turn();
    expect(model.results[0]).toMatch(/^closed/);
  });

  test("a file of the user's in /tmp is still theirs, and asks", async () => {
    const file = `/tmp/${randomUUID()}`;
    fs.writeFileSync(file, 'egret');
    onTestFinished(() => fs.rmSync(file));
    const { model, engine } = await openChat(scratch(), [view(file)]);
    const outcome = engine.turn();
    await engine.answer();
    await outcome;
    expect(model.results[0]).toContain('egret');
  });

  test.for(['has a cache', 'has none'])(
    'what a build caches lasts into the next chat, when the user %s',
    async (which) => {
      const place = scratch();
      if (which === 'has a cache') place.write('../.cache/tool/entry', 'mine\n');
      const entry = '"${XDG_CACHE_HOME:-$HOME/.cache}/tool/entry"';
      place.write(
        'build.sh',
        `mkdir -p "$(dirname ${entry})"; echo built >> ${entry}; cat ${entry}; touch ~/made; true`,
      );
      const results = [];
      for (let chat = 0; chat < 2; chat++) {
        const { model, engine } = await openChat(place, [bash('sh build.sh')]);
        await engine.turn();
        await engine.workspace.gate.sandboxes.close();
        results.push(model.results[0]);
      }
      expect(results[1]).toContain('built\nbuilt\n');
      expect(place.exists('../made')).toBe(false);
      expect(place.exists('../.cache') && place.read('../.cache/tool/entry')).toBe(which === 'has a cache' && 'mine\n');
    },
  );

  test('a listed folder is writable, less what is protected in it', async () => {
    const place = scratch();
    place.write('../lib/.git/config', 'kept');
    place.write('change.sh', 'touch ../lib/made ../made; echo x > ../lib/.git/config; true');
    const { engine } = await openChat(place, [bash('sh change.sh')], { writable: ['~/lib'] });
    await engine.turn();
    expect([place.exists('../lib/made'), place.exists('../made'), place.read('../lib/.git/config')]).toEqual([
      true,
      false,
      'kept',
    ]);
  });

  test("a read-only command cannot write through a job's mounts, nor end the sandbox", async () => {
    const place = scratch();
    place.write(
      'reach.sh',
      `for each in /proc/[0-9]*; do touch $each/root${place.root}/made $each/root${place.home}/made; done; kill -9 1`,
    );
    const { model, engine } = await openChat(place, [bash('sleep 300 > log', { run_in_background: true })]);
    await engine.turn();
    const sandbox = await engine.workspace.gate.sandboxes.of(engine.chatId);
    const command = { command: '', cwd: place.root, members: () => Promise.resolve([]) };
    const { wrapper } = await sandbox.enter({ writable: [], readOnly: [], hidden: [], shown: [place.root] }, command);
    place.sh(`${wrapper.map((word) => `'${word}'`).join(' ')} sh reach.sh`);
    expect([place.exists('made'), place.exists('../made')]).toEqual([false, false]);
    model.play(bash('touch later'));
    await engine.turn();
    expect([place.exists('later'), engine.workspace.terminals.runningJobs().length]).toEqual([true, 1]);
  });

  test('a protected path that a background job makes is set aside while the job runs', async () => {
    const place = scratch();
    const job = 'until [ -e go ]; do sleep 0.02; done; sh make.sh; sleep 300';
    place.write('make.sh', 'echo "export A=1" > .envrc');
    const { engine } = await openChat(place, [bash(job, { run_in_background: true })]);
    await engine.turn();
    place.write('go', '');
    await expect.poll(() => place.exists('.envrc.blocked')).toBe(true);
    expect(place.exists('.envrc')).toBe(false);
  });
});
