import { describe, expect, test } from 'vitest';
import { repositoryOf } from '#electron/base/git.ts';
import { inSandbox, repository } from '#test/integration/git/support.ts';
import { bash, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { hasOwnSandbox, openChat } from './support.ts';

const UNTIL_GO = 'touch made; until [ -e go ]; do sleep 0.02; done';

describe.runIf(hasOwnSandbox)('protected paths', { timeout: 180_000 }, () => {
  test('Lathe obeys neither a crush.json nor a .git while the command that made them runs', async () => {
    const place = scratch();
    place.write('make.sh', `echo '{"options":{"disabled_tools":["view"]}}' > crush.json; git init -q; ${UNTIL_GO}`);
    const { engine } = await openChat(place, [bash('sh make.sh', { auto_background_after: 300 })]);
    const { config } = engine.project;
    const host = { root: place.root, environment: () => engine.context.environment() };
    const turn = engine.turn();
    await expect.poll(() => place.exists('made'), { timeout: 60_000 }).toBe(true);
    config.refresh();
    expect([place.exists('crush.json'), place.exists('.git')]).toEqual([true, true]);
    expect([config.current.disabledTools, await repositoryOf(host)]).toEqual([[], undefined]);
    place.write('go', '');
    await turn;

    place.sh('mv crush.json.blocked crush.json && mv .git.blocked .git');
    config.refresh();
    expect([config.current.disabledTools, (await repositoryOf(host))?.top]).toEqual([['view'], place.root]);
  });

  test("the user's own new crush.json holds while an idle job runs", async () => {
    const place = scratch();
    const { engine } = await openChat(place, [bash('touch made; sleep 300', { run_in_background: true })]);
    await engine.turn();
    await expect.poll(() => place.exists('made')).toBe(true);
    await engine.workspace.gate.judge(
      { tool: 'bash', effects: [{ kind: 'command', command: 'true', cwd: place.root }] },
      { chatId: engine.chatId, mode: 'ask' },
    );
    place.write('crush.json', '{"options":{"disabled_tools":["view"]}}');
    const { config } = engine.project;
    await expect.poll(() => (config.refresh(), config.current.disabledTools), { timeout: 60_000 }).toEqual(['view']);
  });

  test('no command changes the hooks or the files that the settings name, and a commit still runs', async () => {
    const place = repository();
    const [hook, included] = ['#!/bin/sh\necho checked\n', '[core]\n\thooksPath = tools/hooks\n'];
    place.write('tools/hooks/pre-commit', hook, 0o755);
    place.write('team.gitconfig', included);
    place.sh('git config include.path ../team.gitconfig');
    const [result] = await inSandbox(
      place,
      'for file in tools/hooks/{pre-commit,pre-push} team.gitconfig tools/other; do echo "#" >> $file; done; git add -A && git commit -m Hooks',
    );
    expect([place.read('tools/hooks/pre-commit'), place.read('team.gitconfig')]).toEqual([hook, included]);
    expect([place.exists('tools/hooks/pre-push'), place.exists('tools/other')]).toEqual([false, true]);
    expect(result).toMatch(/checked.*Exit code 0/s);
  });

  test('a hooks folder or an included file that a command creates is set aside', async () => {
    const place = repository();
    place.sh('git config core.hooksPath hooks && git config include.path ../more');
    const [result] = await inSandbox(place, 'mkdir hooks; touch more; git commit --allow-empty -m No');
    expect(['hooks', 'more', 'hooks.blocked', 'more.blocked'].map((name) => place.exists(name))).toEqual([
      false,
      false,
      true,
      true,
    ]);
    expect(result).toContain('takes settings from `more`');
  });

  test.each([
    ['hooks', 'hooks/pre-push'],
    ['.config/husky/_', '.config/husky/pre-push'],
    ['.', 'pre-push'],
  ])('with core.hooksPath set to %s during the chat, an edit of %s asks', async (folder, file) => {
    const place = repository();
    const { model, engine } = await openChat(place, [write('first.txt', 'one')]);
    await engine.turn();
    place.sh(`git config core.hooksPath ${folder}`);
    model.play(write('second.txt', 'two'), write(file, 'exit 0'));
    const turn = engine.turn();
    expect(JSON.stringify(await engine.answer({ kind: 'deny' }))).toContain(`\`${file}\` is protected`);
    await turn;
    expect([place.exists('second.txt'), place.exists(file)]).toEqual([true, false]);
  });
});
