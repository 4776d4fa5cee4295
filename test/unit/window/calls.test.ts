import { expect, test } from 'vitest';
import { statusOf } from '#electron/engine/terminal/job-status.ts';
import { outcomeOf } from '#renderer/features/chat/call-outcome.ts';
import { describeReads, gatherReads } from '#renderer/features/chat/rows.ts';
import { descriptionOf, withoutStatus } from '#shared/command-call.ts';
import { ran, replied, viewed } from '#test/support/stored-chat.ts';

const read = (path, more = {}) => ({ ...viewed(path), look: { kind: 'read', label: 'View' }, ...more });
const command = (text, description) => ({ ...ran(text, '', description), look: { kind: 'command', label: 'Bash' } });
const sizes = (...items) => gatherReads(items).map((row) => (row.kind === 'reads' ? row.items.length : row.kind));

test.each([
  { state: 'ended', exitCode: 0 },
  { state: 'ended', exitCode: 137 },
  { state: 'stopped', stoppedBy: 'user' },
  { state: 'stopped', stoppedBy: 'model' },
  { state: 'waiting' },
  { state: 'running', backgroundedBy: 'user' },
  { state: 'running', exitCode: 0 },
])('the status of %j is kept from the user, and a line of output that looks like one is not', (job) => {
  const status = statusOf({ ...job, output: { screen: {} } } as never);
  expect(withoutStatus(`Exit code 9.\n\n${status}\nA note.`)).toBe('Exit code 9.\n\nA note.');
});

test.each([
  ['npm test', 'Run the tests', 'passed'],
  ['mkdir test', 'Create the tests folder', 'done'],
  ['rm -r test', '', 'done'],
  ['cd web && npm run lint 2>&1', '', 'passed'],
  ['npm test | tail', 'Run the tests', 'done'],
  ['npm test || true', 'Run the tests', 'done'],
  ['npm test; echo', 'Run the tests', 'done'],
  ['npm install', 'Install the packages', 'done'],
])('%s that exits with 0 has %j: %s', (text, description, outcome) => {
  expect(outcomeOf(command(text, description)).text).toBe(outcome);
});

test.each(['null', '{"description": 4}', '{"descr', '{"description": "ls"}'])('%s gives no description', (json) => {
  expect(descriptionOf({ ...ran('ls', ''), arguments: json })).toBe('');
});

test('a lone read keeps its own line', () => {
  expect(sizes(read('a'), replied('Next.'), read('b'))).toEqual(['call', 'assistant', 'call']);
});

test('reasoning is folded only between reads', () => {
  const thought = () => replied('', 'Hm.');
  expect(sizes(thought(), read('a'), thought(), read('b'), thought())).toEqual(['assistant', 3, 'assistant']);
});

test.each(['asking', 'denied'])('a read that is %s is not folded away', (state) => {
  expect(sizes(read('a'), read('b'), read('.env', { state }), read('c'))).toEqual([2, 'call', 'call']);
});

test('a file that is read twice counts once', () => {
  expect(describeReads([read('a'), read('a'), read('b')])).toBe('Read 2 files');
});

test('a job that was silent at its start is not said to be so still', () => {
  expect(withoutStatus('(no output yet)\n\nStill running.')).toBe('(no output when it went to the background)');
});
