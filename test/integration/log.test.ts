import { expect, test } from 'vitest';
import { serve, startLathe } from '#test/support/cli.ts';
import { scratch } from '#test/support/unit.ts';

test.each([
  ['throw error', 'Uncaught exception'],
  ['Promise.reject(error)', 'Unhandled rejection'],
])('lathe run logs "%s" without the keys and headers of crush.json, and fails', async (fault, entry) => {
  const place = scratch();
  const script = `process.on('SIGUSR2', () => { const error = new Error('one-for-the-door two-for-the-gate'); ${fault} })`;
  place.write('../fault.cjs', script);
  Object.assign(place.env, { NODE_OPTIONS: `--require ${place.path('../fault.cjs')}`, GATE: 'two-for-the-gate' });
  const model = await serve(place, [() => void run.child.kill('SIGUSR2')]);
  const config = model.config();
  for (const provider of Object.values(config.providers)) {
    Object.assign(provider, { api_key: 'one-for-the-door', extra_headers: { 'x-gate': '$GATE' } });
  }
  place.configure(config);
  const run = startLathe(place, ['run', 'Go.']);

  expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringContaining('logs/lathe.log') });
  expect(place.read(`${place.dataDir}/logs/lathe.log`)).toContain(`${entry}: Error: [secret] [secret]\n`);
});
