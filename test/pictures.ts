// Retakes the manual's pictures: a first task in the demo's sample project, in the real window.
import { join } from 'node:path';
import { SAMPLE_FILES } from '../scripts/demo/sample.ts';
import { FIX } from '../scripts/demo/story.ts';
import { root } from '../scripts/lib/run.mjs';
import { button, messageBox } from './support/page.ts';
import { Scratch } from './support/scratch.ts';
import { bash, call, ScriptedModel, view } from './support/scripted-model.ts';
import { controlsOf, killApp, startApp } from './support/window.ts';

const TASK = 'Three items at $3.55 come to $12.66, but the invoice says $12.67. Find out why, and fix it.';
const PLAN = `\`withTax\` rounds **each line** (src/cart.js:7), so three lines of 422.45 cents make 1,266 instead of 1,267.

1. Keep each line exact in \`withTax\`.
2. Round once, in \`total\`.
3. Run the tests.`;

const SMALL = { width: 1080, height: 660 };
const LARGE = { width: 1500, height: 800 };

const place = new Scratch();
const model = await ScriptedModel.start([
  [call('grep', { pattern: 'round' }), view('src/cart.js'), view('test/cart.test.js')],
  PLAN,
  FIX,
  bash('node --test', { description: 'Run the tests' }),
  'The total is now rounded once, at src/cart.js:23. The tests pass.',
]);
for (const [file, text] of Object.entries(SAMPLE_FILES)) place.write(file, text);
place.commitAll();
place.configure(model.config({ name: 'Scripted demo', cost_per_1m_in: 3, cost_per_1m_out: 15 }));
const app = await startApp(place, {
  args: ['--force-device-scale-factor=1.25', place.root],
  env: { FONTCONFIG_FILE: process.env.FONTCONFIG_FILE },
});

try {
  const { page, answer } = controlsOf(await app.firstWindow());
  async function take(name: string, size = SMALL, colorScheme: 'light' | 'dark' = 'light') {
    await app.evaluate(
      ({ BrowserWindow }, { width, height }) => BrowserWindow.getAllWindows()[0].setContentSize(width, height),
      size,
    );
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.mouse.move(0, 0);
    // Monaco lays itself out again, and a question's keys light up.
    await page.waitForTimeout(2000);
    await page.screenshot({ path: join(root, 'docs/images', `${name}.png`), scale: size === SMALL ? 'css' : 'device' });
  }

  await button(page, /^Mode:/).click();
  await page.getByRole('menuitemradio', { name: /^Plan/ }).click();
  await messageBox(page).fill(TASK);
  await take('first-task-open');

  model.aside = 'Fix the rounding of totals';
  await answer('Send');
  await button(page, 'Approve').waitFor();
  await take('first-task-plan');

  await answer('Approve');
  await page.getByText('adds no errors').waitFor();
  await page.getByRole('group', { name: 'Hunk 2' }).waitFor();
  await take('window', LARGE);
  await take('window-dark', LARGE, 'dark');
  await answer('Toggle sidebar');
  await take('first-task-review');

  await answer('Allow');
  await page.getByRole('heading', { name: 'Run the tests' }).waitFor();
  await answer('Allow');
  await page.getByText('The tests pass.').waitFor();
  await answer('Commit…');
  await page.getByRole('textbox', { name: 'Commit message' }).fill('Round the total once');
  await take('first-task-commit');
} finally {
  await killApp(app.process());
  model.close();
  place.remove();
}
