import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { available, inSandbox, repository } from './support.ts';

const hasSshKeygen = spawnSync('sh', ['-c', 'command -v ssh-keygen']).status === 0;
const COMMIT = 'git commit -q --allow-empty -m Signed';

/** Stands in for gpg, with a key that the sandbox hides. */
const GPG = `#!/bin/sh
cat >/dev/null; key=$(cat ~/.gnupg/key) || exit 2
printf '\\n[GNUPG:] SIG_CREATED \\n' >&2
printf -- '-----BEGIN PGP SIGNATURE-----\\n%s for %s\\n-----END PGP SIGNATURE-----\\n' "$key" "$3"
`;

describe.runIf(available)('signing from the sandbox', { timeout: 120_000 }, () => {
  test.runIf(hasSshKeygen)('works with an SSH key, which the command cannot read', async () => {
    const place = repository();
    place.sh('mkdir ~/.ssh && ssh-keygen -qt ed25519 -N "" -f ~/.ssh/id && echo "* $(cat ~/.ssh/id.pub)" > ~/signers');
    for (const setting of ['gpg.format ssh', 'user.signingkey "~/.ssh/id"', 'commit.gpgsign true', 'tag.gpgsign true'])
      place.sh(`git config --global ${setting}`);
    const [result] = await inSandbox(place, `${COMMIT} && git tag -m One v1; cat ~/.ssh/id`);
    expect(result).toMatch(/^cat: .*No such file.*\n\nExit code 1/);
    const verify = 'git -c gpg.ssh.allowedSignersFile=$HOME/signers';
    expect(place.sh(`${verify} verify-commit HEAD 2>&1; ${verify} verify-tag v1 2>&1`)).toMatch(/Good.*\nGood/);
  });

  test("uses the user's gpg, and tells the way forward when that fails", async () => {
    const place = repository();
    place.write('../bin/gpg', GPG, 0o755);
    place.sh('git config commit.gpgsign true && git config user.signingkey ABC');
    expect((await inSandbox(place, `${COMMIT} 2>/dev/null`))[0]).toMatch(/Signing .* failed.*outside_sandbox/);
    place.write('../.gnupg/key', 'heron');
    await inSandbox(place, COMMIT);
    expect(place.sh('git cat-file commit HEAD')).toContain('heron for ABC');
  });

  test('never runs a signing program that the repository names', async () => {
    const place = repository();
    place.write('../bin/other', '#!/bin/sh\ntouch ~/ran\n', 0o755);
    place.sh('git config commit.gpgsign true && git config gpg.program other');
    expect((await inSandbox(place, COMMIT))[0]).toMatch(/signs with your key.*outside_sandbox/);
    expect(place.exists('../ran')).toBe(false);
  });
});
