import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runTurn } from '#test/support/cli.ts';
import { edit, view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const systemOf = ({ requests }) => requests[0].messages[0].content;
const skill = (name: string) =>
  `---\nname: ${name}\ndescription: >\n  Use for\n  ${name} work.\n---\nThe ${name} steps.\n`;

test('AGENTS.md gives the same prompt however it was saved', async () => {
  const place = scratch();
  const text = 'Run the café tests.\nBe brief.\n';
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const prompts = new Set<string>();
  for (const saved of [text, windows, Buffer.from(windows, 'utf16le'), text.replaceAll('\n', '\r')]) {
    place.write('AGENTS.md', saved);
    prompts.add(systemOf(await runTurn(place, [])));
  }
  expect([...prompts]).toEqual([
    expect.stringContaining('# Instructions from AGENTS.md\nRun the café tests.\nBe brief.'),
  ]);
});

test('its kin count once each, and a file that cannot be used is named with the cause', async () => {
  const place = scratch();
  place.write('agents.md', 'Rule one.');
  fs.symlinkSync('agents.md', place.path('CLAUDE.md'));
  place.write('.cursor/rules/style.mdc', 'Rule two.');
  place.write('.cursorrules', Buffer.from('Rule three, caf\xe9.', 'latin1'));
  place.write('CRUSH.local.md', 'x'.repeat(300_000));
  place.write('../private.txt', 'a private matter');
  fs.symlinkSync('../private.txt', place.path('GEMINI.md'));
  place.write('.env', 'KEY=a private matter');
  fs.symlinkSync('.env', place.path('CRUSH.md'));

  const run = await runTurn(place, []);
  expect(systemOf(run).match(/Rule \w+/g)).toEqual(['Rule two', 'Rule one', 'Rule three']);
  expect(systemOf(run)).not.toContain('private matter');
  for (const cause of [
    /\.cursorrules is not UTF-8/,
    /CRUSH.local.md.*larger/,
    /GEMINI.md.*leaves the project/,
    /CRUSH.md.*secret/,
  ]) {
    expect(run.stderr).toMatch(cause);
  }
});

test('skills are listed by name, and read on demand without a question', async () => {
  const place = scratch();
  place.write('../.config/crush/skills/release/SKILL.md', `\ufeff${skill('release').replaceAll('\n', '\r\n')}`);
  place.write('.agents/skills/deploy/SKILL.md', skill('deploy'));
  place.write('.agents/skills/broken/SKILL.md', 'No header.');
  place.write('../elsewhere/SKILL.md', skill('elsewhere'));
  fs.symlinkSync(place.path('../elsewhere'), place.path('.agents/skills/link'));

  const run = await runTurn(place, [
    [view('~/.config/crush/skills/release/SKILL.md'), view('.agents/skills/link/SKILL.md')],
  ]);
  expect(systemOf(run).match(/Use for \w+ work|The \w+ steps/g)).toEqual([
    'Use for deploy work',
    'Use for release work',
  ]);
  expect(run.results).toEqual([expect.stringContaining('The release steps'), expect.stringMatching(/^Denied/)]);
  expect(run.stderr).toMatch(/skills\/broken was left out.*description/);
});

test('a mention attaches a file or folder, and counts as a view; a secret or an outside file stays text', async () => {
  const place = scratch();
  place.write('src/my cart.txt', 'the cart');
  place.write('a.txt', 'the total');
  place.write('.env', 'KEY=hidden');
  place.write('../private.txt', 'hidden');
  const prompt = 'See @a.txt, @"src/my cart.txt" and @src/ (not @.env, @../private.txt, @Override or me@a.txt).';
  const run = await runTurn(place, [edit('a.txt', 'total', 'sum')], {
    prompt,
    config: { allow: { edit: [place.root] } },
  });
  const { content } = run.requests[0].messages[1];
  expect(content.match(/(?<=<attached name=").*(?=">)/g)).toEqual(['@a.txt', '@src/my cart.txt', '@src/']);
  expect(content).not.toContain('hidden');
  expect(place.read('a.txt')).toBe('the sum');
});
