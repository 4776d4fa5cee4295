import { expect, test } from 'vitest';
import { whyNeverMatches } from '#electron/engine/permissions/rule-faults.ts';
import { checkBan, rewordGrant, tryCall } from '#electron/engine/permissions/settings.ts';
import { MAX_ENTRIES } from '#electron/engine/store/activity-store.ts';
import { scratch } from '#test/support/unit.ts';
import { gateFor, pattern, rule, usesOf } from './support.ts';

test.for([
  [pattern('allow', 'npm test *'), undefined],
  [pattern('allow', `grep 'a|b*' *`), undefined],
  [pattern('deny', 'curl *'), undefined],
  [pattern('allow', 'npm test && ls'), 'one simple command'],
  [pattern('allow', 'npm run test*'), 'last word'],
  [pattern('allow', `echo "a`), 'quote'],
  [pattern('allow', 'curl *'), 'banned'],
  [pattern('allow', 'git push origin'), 'deny rule'],
  [rule('allow', { kind: 'tool', tool: 'fetch' }), 'disabled'],
  [rule('deny', { kind: 'tool', tool: 'wirte' }), 'no tool'],
  [rule('deny', { kind: 'host', host: 'https://example.com' }), 'only a host'],
  [rule('deny', { kind: 'path', tool: '*', path: '/shop/*.env' }), 'wildcards'],
  [rule('allow', { kind: 'path', tool: 'write', path: '/shop/.git/hooks' }), 'protected'],
])('warns of a rule that can never match: $0.id', ([candidate, warning]) => {
  const config = { rules: [pattern('deny', 'git push *')], disabledTools: ['fetch'], bans: { add: [], lift: [] } };
  const found = whyNeverMatches(candidate, { root: '/shop', config, usesOf, tools: ['bash', 'write', 'fetch'] });
  expect(found).toEqual(warning && expect.stringContaining(warning));
});

test('a grant can be reworded, but not into nonsense', async () => {
  const place = scratch();
  const { gate, grants, actor, bash } = gateFor(place);
  const [offer] = (await bash('make lint')).offers;
  gate.grant(offer, 'always', actor);
  gate.grant(offer, 'always', actor);
  const [{ id }, ...repeats] = grants.list();
  expect(repeats).toEqual([]);
  expect(() => rewordGrant(grants, place.root, id, 'make | sh')).toThrow('one simple command');
  rewordGrant(grants, place.root, id, 'make *');
  expect(await tryCall(gate, place.root, { tool: 'bash', text: 'make all', mode: 'ask' })).toMatchObject({
    outcome: 'allow',
    ruleId: id,
  });
});

test('only a ban can be lifted', () => {
  expect(() => checkBan('lift', 'npm install -g')).not.toThrow();
  expect(() => checkBan('lift', 'crul')).toThrow('not one of the built-in bans');
});

test("the log keeps the newest calls, and a chat's calls and grants go with it", async () => {
  const place = scratch();
  const { gate, grants, actor, bash, database } = gateFor(place);
  const verdict = await bash('make');
  for (let call = 0; call <= MAX_ENTRIES + 400; call++)
    gate.activity.add({ tool: 'bash', title: `make ${call}`, verdict, answer: 'denied' }, actor.chatId);
  expect(gate.activity.list()[0]).toMatchObject({
    title: `make ${MAX_ENTRIES + 400}`,
    answer: 'denied',
    verdict: { outcome: 'ask' },
  });
  expect(database.prepare('SELECT count(*) AS kept FROM activity').get().kept).toBe(MAX_ENTRIES);

  gate.grant(verdict.offers[0], 'chat', actor);
  database.exec(
    `INSERT INTO chats (id, project, title, mode, updated_at) VALUES ('chat', '', '', 'ask', 0); DELETE FROM chats`,
  );
  expect([gate.activity.list(), grants.list()]).toEqual([[], []]);
});
