import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { oddServer } from '#test/support/mcp-programs.ts';
import { startMcp } from '#test/support/mcp.ts';
import { isAlive } from '#test/support/processes.ts';
import { scratch } from '#test/support/unit.ts';

const isRunning = (pid: string) => isAlive(Number(pid));

async function startOdd(more = {}) {
  const mcp = await startMcp({ odd: { ...oddServer(), ...more } });
  await mcp.ready();
  return mcp;
}

describe('tools', () => {
  test('every page is offered, under legal names that reach their own tools', async () => {
    const mcp = await startOdd();
    const names = mcp.names();
    expect(names).toHaveLength(14);
    for (const name of names) expect(name).toMatch(/^[\w-]{1,64}$/);
    const alike = names.filter((name) => /notes|long/.test(name));
    const answers = await Promise.all(alike.map(async (name) => (await mcp.call(name)).content));
    expect(answers).toEqual(['long', 'dot', 'underscore']);

    await mcp.servers.settled();
    expect(mcp.context.warnings).toEqual([expect.stringMatching(/"unadaptable" of "odd" is left out.*#\/missing/)]);
    await mcp.call('mcp_odd_grow');
    await expect.poll(mcp.names).toContain('mcp_odd_grown');
  });

  test('a parameter that was renamed for the model reaches the server under its own name', async () => {
    const mcp = await startOdd();
    const { schema } = mcp.servers.catalog().find(({ name }) => name === 'echo')!;
    const [alias = ''] = Object.keys(schema!.parameters.properties!);
    expect(alias).toMatch(/^\w+$/);
    expect((await mcp.call('mcp_odd_echo', { [alias]: 'x' })).content).toBe('{"$filter":"x"}');
  });

  test('each kind of failure reaches the model, and a message past the limit is refused', async () => {
    const mcp = await startOdd();
    expect(await mcp.call('mcp_odd_complain')).toMatchObject({ content: 'the disk is full', failed: true });
    await expect(mcp.call('mcp_odd_refuse')).rejects.toThrow('no such note');
    await expect(mcp.call('mcp_odd_garble')).rejects.toThrow('breaks the protocol');
    expect((await mcp.call('mcp_odd_flood', { megabytes: 12 })).content.length).toBe(12_000_000);
    await expect(mcp.call('mcp_odd_flood', { megabytes: 33 })).rejects.toThrow('over 32 MB');
    expect((await mcp.call('mcp_odd_echo')).content).toBe('{}');
  });

  test('Stop ends a call at once, and cancels only that call', async () => {
    const mcp = await startOdd();
    const stop = new AbortController();
    await mcp.call('mcp_odd_echo', {}, { signal: stop.signal });
    const report = vi.fn(() => stop.abort(new Error('Stopped')));
    await expect(mcp.call('mcp_odd_hang', {}, { signal: stop.signal, report })).rejects.toThrow(/^Stopped$/);
    expect(report).toHaveBeenCalledWith({ text: '25% working' });
    expect((await mcp.call('mcp_odd_cancelled')).content).toBe('1');
  });

  test('a call that falls silent times out, and the server goes on', async () => {
    const mcp = await startOdd();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const call = mcp.call('mcp_odd_hang', {}, { report: () => void vi.advanceTimersByTime(120_000) });
    await expect(call).rejects.toThrow('timed out after 120 seconds');
    expect((await mcp.call('mcp_odd_cancelled')).content).toBe('1');
  });
});

describe('processes', () => {
  test('a server gets the project, the environment and its expanded settings', async () => {
    const { command, args, env } = oddServer('${LANG}', '$LANG $(exit 1)');
    const mcp = await startOdd({ command, args, env: { ...env, KEY: '$(echo secret)-$TERM' } });
    expect(JSON.parse((await mcp.call('mcp_odd_launch')).content)).toMatchObject({
      cwd: mcp.place.root,
      args: ['C.UTF-8', '$LANG $(exit 1)'],
      env: { KEY: 'secret-xterm-256color', XDG_DATA_HOME: mcp.place.env.XDG_DATA_HOME },
    });
  });

  test('missing, crashing and silent servers say why, and hold up no other', async () => {
    const mcp = await startMcp({
      good: oddServer(),
      gone: { command: 'no-such-program' },
      unset: { ...oddServer(), env: { KEY: '$NOT_SET' } },
      crash: oddServer('crash'),
      mute: { ...oddServer('silent'), timeout: 0.2 },
      stuck: { ...oddServer('no-list'), timeout: 600 },
      off: { command: 'no-such-program', disabled: true },
    });
    await mcp.servers.settled();
    await expect
      .poll(() => Object.fromEntries(mcp.servers.status().map(({ name, state, error }) => [name, error ?? state])))
      .toEqual({
        good: 'connected',
        gone: 'The program "no-such-program" was not found.',
        unset: expect.stringContaining('$NOT_SET is not set'),
        crash: 'It exited with code 2.',
        mute: 'It timed out after 0.2 seconds.',
        stuck: 'connecting',
        off: 'disabled',
      });
    expect(mcp.context.warnings).toContain('The MCP server "crash" failed. It exited with code 2.\nAPI_KEY is missing');
    expect(mcp.context.warnings).toContain('The MCP server "stuck" is still connecting. Going on without it.');
    expect((await mcp.call('mcp_good_echo')).content).toBe('{}');
  });

  test('a dead server is restarted three times, and then only by the user', async () => {
    const mcp = await startOdd();
    for (let death = 0; death < 4; death++)
      await expect(mcp.call('mcp_odd_quit')).rejects.toThrow('exited with code 3');
    expect(mcp.stateOf('odd').state).toBe('failed');
    await expect(mcp.call('mcp_odd_echo')).rejects.toThrow('restarted 3 times');
    await mcp.servers.get('odd').start();
    expect((await mcp.call('mcp_odd_echo')).content).toBe('{}');
  });

  test('a change of the settings reconnects only what it touches', async () => {
    const mcp = await startMcp({ kept: oddServer(), changed: oddServer(), dropped: oddServer() });
    await mcp.ready();
    const pidOf = async (name: string) => (await mcp.call(`mcp_${name}_pid`)).content;
    const [kept, changed, dropped] = await Promise.all([pidOf('kept'), pidOf('changed'), pidOf('dropped')]);
    mcp.reconfigure({
      kept: { ...oddServer(), enabled_tools: ['pid', 'echo'], disabled_tools: ['echo'] },
      changed: { ...oddServer('other'), enabled_tools: ['pid'] },
    });
    await mcp.ready();
    expect(mcp.names()).toEqual(['mcp_changed_pid', 'mcp_kept_pid']);
    expect(await pidOf('kept')).toBe(kept);
    await expect.poll(() => [changed, dropped].filter(isRunning)).toEqual([]);
  });

  test('nothing that a wrapper script started is left after reloads and a close', async () => {
    const place = scratch();
    const { command, args, env } = oddServer();
    place.write('../wrapper', '#!/bin/sh\nsleep 600 &\necho $! $$ >> "$PID_FILE"\n"$@"\n', 0o755);
    const wrapped = (round: number) => ({
      odd: {
        command: place.path('../wrapper'),
        args: [command, ...args],
        env: { ...env, PID_FILE: place.path('pids'), ROUND: round },
      },
    });
    const running = () => place.read('pids').trim().split(/\s+/).filter(isRunning);
    const mcp = await startMcp(wrapped(0), { place });
    for (let round = 1; round <= 15; round++) {
      // Most are replaced while they still start.
      if (round % 5 === 1) await mcp.ready();
      else await new Promise(setImmediate);
      mcp.reconfigure(wrapped(round));
    }
    await mcp.ready();
    await expect.poll(running).toHaveLength(3);
    await mcp.servers.close();
    await expect.poll(running).toEqual([]);
  });
});
