import { bash, call } from '../support/scripted-model.ts';
import { startSite } from '../support/site.ts';
import { expect, test } from '../support/window.ts';

test('a connection asks, its refusal shows in Settings, and one click there allows it', async ({
  launch,
  model,
  place,
}, info) => {
  const config = { lathe: { sandbox: { writable: ['~/shared'] } } };
  const site = await startSite((_, response) => response.end('heron'));
  place.write(
    'get.cjs',
    `require('http').get('${site.url}', (answer) => answer.pipe(process.stdout)).on('error', () => {})`,
  );
  const lathe = await launch({ config });
  const { page } = lathe;
  const status = page.getByRole('button', { name: /^Sandbox (on|off)$/ });
  test.skip(process.platform !== 'linux' || (await status.innerText()).includes('off'), 'It needs bubblewrap.');
  await page.getByRole('button', { name: /^Mode: / }).click();
  await page.getByRole('menuitemradio', { name: /Sandboxed auto/ }).click();
  const host = `localhost:${site.port}`;

  const post = call('fetch', { url: site.url, method: 'POST', headers: { 'X-Shop': 'one' }, body: '{"price":4}' });
  model.play(bash('node get.cjs'), post, 'It was refused.');
  await lathe.send('Read the prices.');
  await expect(page.getByRole('region', { name: `Connect to ${host}` })).toContainText('node get.cjs');
  await page.screenshot({ path: info.outputPath('connect.png') });
  await lathe.answer('Deny');
  await expect(page.getByRole('region', { name: 'Send a POST request' })).toContainText(/x-shop: one.*\{"price":4\}/s);
  await page.screenshot({ path: info.outputPath('post.png') });
  await lathe.answer('Deny');
  await expect(page.getByRole('log').getByText('It was refused.')).toBeVisible();
  expect(site.requests).toHaveLength(0);

  await status.click();
  const allow = page.getByRole('button', { name: `Allow ${host}` });
  await page.getByRole('switch', { name: 'Package registries' }).click();
  await expect.poll(() => place.read(place.userConfig)).toContain('@registries');
  await page.screenshot({ path: info.outputPath('settings.png') });
  await allow.click();
  await expect(page.getByRole('region', { name: 'Hosts' })).toContainText(host);
  await expect(allow).toBeHidden();
  await page.getByRole('dialog', { name: 'Settings' }).getByRole('button', { name: 'Close' }).click();

  model.play(bash('node get.cjs'), 'It worked.');
  await lathe.send('Again.');
  await expect(page.getByRole('log').getByText('It worked.')).toBeVisible();
  expect(model.results.at(-1)).toContain('heron');
  await site.close();
});
