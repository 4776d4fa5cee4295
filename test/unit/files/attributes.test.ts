import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { writeChange } from '#electron/engine/files/write.ts';
import { openCheckpoints } from '#test/support/checkpoints.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { scratch } from '#test/support/unit.ts';

/** As `setfacl -m u:1234:rw` makes it of a 0600 file: the group has no access, and the mode shows the mask. */
const ACL = `struct.pack('<I', 2) + b''.join(struct.pack('<HHi', *e) for e in [(1,6,-1),(2,6,1234),(4,0,-1),(16,6,-1),(32,0,-1)])`;

const NEEDS = 'It needs Python, and a Linux file system with ACLs.';

const python = (place: Scratch, code: string) =>
  spawnSync('python3', ['-c', `import os, struct\n${code}`], { cwd: place.root, encoding: 'utf8' });

const accessIn = (place: Scratch) =>
  python(place, `print(os.stat('a').st_mode, sorted((n, os.getxattr('a', n)) for n in os.listxattr('a')))`).stdout;

test.for([
  [
    'its own ACL and attributes',
    `os.setxattr('a', 'user.tag', b'keep'); os.setxattr('a', 'system.posix_acl_access', ${ACL})`,
  ],
  ["no ACL, whatever its folder's default", `os.setxattr('.', 'system.posix_acl_default', ${ACL})`],
])('an edited file is replaced in one step, and keeps %s', async ([, script], { skip }) => {
  const place = scratch();
  place.write('a', 'old', 0o640);
  if (python(place, script).status !== 0) skip(NEEDS);
  const [before, { ino }] = [accessIn(place), fs.statSync(place.path('a'))];
  await writeChange({ path: place.path('a'), before: Buffer.from('old'), after: Buffer.from('new') }, async () => {});
  expect([place.read('a'), accessIn(place)]).toEqual(['new', before]);
  expect(fs.statSync(place.path('a')).ino).not.toBe(ino);
});

test.for(['rm a', 'mv a b', 'the delete tool'])('a file comes back with its ACL after %s', async (how, { skip }) => {
  const place = scratch();
  place.write('a', 'private', 0o600);
  place.commitAll();
  if (python(place, `os.setxattr('a', 'system.posix_acl_access', ${ACL})`).status !== 0) skip(NEEDS);
  const before = accessIn(place);
  const { command, checkpoints, rewind } = openCheckpoints(place);
  const deletion = { path: place.path('a'), before: place.bytes('a') };
  await (how === 'the delete tool' ? checkpoints.write(deletion, { turnId: 'turn', callId: 'call' }) : command(how));
  expect(place.exists('a')).toBe(false);
  await rewind();
  expect([place.read('a'), accessIn(place)]).toEqual(['private', before]);
});

test('a file that everyone can read, and one more user can write, comes back with its ACL', async ({ skip }) => {
  if ((process.umask() & 0o020) === 0) skip('Under this umask, the group may write to every file.');
  const place = scratch();
  place.write('a', 'shared');
  const readable = ACL.replace('(4,0,', '(4,4,').replace('(32,0,', '(32,4,');
  if (python(place, `os.setxattr('a', 'system.posix_acl_access', ${readable})`).status !== 0) skip(NEEDS);
  const before = accessIn(place);
  const { command, rewind } = openCheckpoints(place);
  await command('rm a');
  await rewind();
  expect(accessIn(place)).toBe(before);
});
