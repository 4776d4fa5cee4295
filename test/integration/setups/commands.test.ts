import fs from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { fillClaude, fillCrush } from '#electron/engine/agent/prompt/command-arguments.ts';
import { expandCommand } from '#electron/engine/workspace/own-commands.ts';
import { runTurn, serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { scratch } from '#test/support/unit.ts';

const REVIEW = '---\ndescription: Review: closely\nargument-hint: [file]\n---\nLook for héron\nin $ARGUMENTS.\n';

async function open(config = {}) {
  const place = scratch();
  await serve(place, [], config);
  const engine = await openEngine(place);
  return { ...engine, place, expand: (text: string) => expandCommand(engine.workspace, text) };
}

test('arguments go in as text, once', () => {
  expect(fillClaude('$1 then $0 for $5, \\$0 in $HOME', `"a $1" $&`, [])).toBe('$& then a $1 for $5, $0 in $HOME');
  expect(fillClaude('Fix $issue.', "12 don't", ['issue'])).toBe('Fix 12.');
  expect(fillClaude('Review.', 'a.ts', [])).toBe('Review.\n\na.ts');
  expect(fillCrush('$FILE: $WHY ($FILE)', 'a.ts it is slow')).toBe('a.ts: it is slow (a.ts)');
  expect(() => fillCrush('$FILE: $WHY', 'a.ts')).toThrow('WHY is missing. It takes: FILE WHY');
});

test('commands, skills and MCP prompts are listed and expanded', async () => {
  const server = resolve(import.meta.dirname, '../../fixtures/mcp-server.mjs');
  const { place, request, expand } = await open({ mcp: { odd: { command: 'node', args: [server] } } });
  place.write('.claude/commands/review.md', REVIEW);
  place.write('.claude/commands/ship.md', 'Hidden by the skill.');
  place.write('../.claude/skills/ship/SKILL.md', '---\ndescription: Ships\n---\nShip $0.');
  place.write('../.config/crush/commands/git/fix.md', 'Fix $ISSUE.');
  expect(await expand('/odd:greet Ann very warmly')).toBe('Greet Ann very warmly.');
  expect((await request('workspace.commands', {})).map(({ name, hint }) => `${name} ${hint}`)).toEqual([
    'ship ',
    'review [file]',
    'user:git:fix ISSUE',
    'odd:greet who [how]',
  ]);
  expect(await expand('/ship it')).toMatch(/^Ship it\.\n\nThis skill's files are in .*skills\/ship\.$/);
  expect([await expand('/user:git:fix 7'), await expand('/git:fix 7')]).toEqual(['Fix 7.', 'Fix 7.']);
  expect([await expand('/usr/bin is odd'), await expand('/unknown')]).toEqual([undefined, undefined]);
});

test('a file reads the same however it was saved, or says why not', async () => {
  const { place, expand } = await open();
  const crlf = REVIEW.replaceAll('\n', '\r\n');
  for (const saved of [
    `\ufeff${crlf}`,
    `\n${REVIEW}\n\n`,
    REVIEW.replaceAll('\n', '\r'),
    Buffer.from(`\ufeff${crlf}`, 'utf16le'),
  ]) {
    place.write('.claude/commands/review.md', saved);
    expect(await expand('/review a.ts')).toBe('Look for héron\nin a.ts.');
  }
  place.write('.claude/commands/review.md', Buffer.from(REVIEW, 'latin1'));
  await expect(expand('/review')).rejects.toThrow('review.md cannot be used: it is not valid UTF-8');
});

test("a project's command cannot be a link to other files", async () => {
  const { place, expand } = await open();
  place.write('../diary.md', 'private');
  place.write('.claude/commands/other.md', 'text');
  fs.symlinkSync(place.path('../diary.md'), place.path('.claude/commands/leak.md'));
  await expect(expand('/leak')).rejects.toThrow('it is a link');
});

test('lathe run sends a command, with its mentions', async () => {
  const place = scratch();
  place.write('.claude/commands/review.md', REVIEW);
  place.write('cart.ts', 'const total = 1;\n');
  const { requests } = await runTurn(place, [], { prompt: '/review @cart.ts' });
  expect(requests[0].messages.at(-1).content).toMatch(/^Look for héron\nin @cart\.ts\.[^]*const total/);
});
