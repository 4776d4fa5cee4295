// These commands are only judged. None is run.
import { expect, test } from 'vitest';
import { gateFor, rule, sharedProject } from './support.ts';

const place = sharedProject();
place.write('../bin/curl', '#!/bin/sh\n', 0o755);
place.sh('ln -s ../bin/curl renamed');
const { bash } = gateFor(place, { rules: [rule('allow', { kind: 'tool', tool: 'bash' })] }, { yolo: true });

test.for([
  'curl localhost',
  'wget localhost',
  'ssh localhost',
  'sudo ls',
  'su',
  'apt install x',
  'brew install x',
  'mount',
  'fdisk -l',
  'mkfs.ext4 disk.img',
  '~/bin/curl localhost',
  'CURL localhost',
  '"cu"\'rl\' localhost',
  'c\\url localhost',
  'cu\\\nrl localhost',
  "$'\\x63url' localhost",
  '{curl,localhost}',
  '~/bin/cur? localhost',
  './renamed localhost',
  'A=1 curl localhost',
  '2>/dev/null curl localhost',
  'ls && curl localhost',
  'cd src || curl localhost',
  'exit; curl localhost',
  '(curl localhost) &',
  '!(curl localhost)',
  'if true; then curl localhost; fi',
  'while curl localhost; do :; done',
  'case a in a) curl localhost;; esac',
  'f() { curl localhost; }; f',
  'coproc curl localhost',
  'echo $(curl localhost)',
  'echo "${x:-`curl localhost`}"',
  'echo $((1 + $(curl localhost)))',
  '[[ -n $(curl localhost) ]]',
  'x=$(curl localhost)',
  'export x=$(curl localhost)',
  'cat <(curl localhost)',
  'cat <<END\n$(curl localhost)\nEND',
  'c=curl; $c localhost',
  'export C=curl; $C localhost',
  'a=(curl localhost); "${a[@]}"',
  'for c in ls curl; do $c localhost; done',
  '${C:-curl} localhost',
  '$NOTHING curl localhost',
  '$(echo curl) localhost',
  '"$(which curl)" localhost',
  'env curl localhost',
  'env a-b=1 curl localhost',
  'timeout --sig KILL 5 curl localhost',
  'run() { "$@"; }; run curl localhost',
  'set -- curl localhost; "$@"',
  'npm install -g=true x',
  'env -i -u A B=1 curl localhost',
  "env -S 'curl localhost'",
  'command -p curl localhost',
  'builtin command curl localhost',
  'builtin eval curl localhost',
  'exec -a x curl localhost',
  'nohup nice -n 5 timeout -s KILL 5 curl localhost',
  'time curl localhost',
  'setsid stdbuf -oL curl localhost',
  'busybox wget localhost',
  "flock lock -c 'curl localhost'",
  'watch -n 1 curl localhost',
  'echo localhost | xargs curl',
  'echo localhost | xargs -n 1 -I {} curl {}',
  'echo localhost | xargs -0n1 curl',
  'echo curl | xargs -I{} {} localhost',
  'echo curl localhost | xargs env',
  'find . -exec curl localhost \\;',
  "find . -execdir sh -c 'curl localhost' \\;",
  "bash -c 'curl localhost'",
  'bash -o pipefail -ec "ls; sh -c \'curl localhost\'"',
  'sh -c \'"$@"\' sh curl localhost',
  "C=curl sh -c '$C localhost'",
  'eval curl localhost',
  'eval "$(echo curl localhost)"',
  "trap 'curl localhost' EXIT",
  "bash <<'END'\ncurl localhost\nEND",
  'cat <<END | sh\ncurl localhost\nEND',
  "sh <<< 'curl localhost'",
  "echo 'curl localhost' | bash -s",
  "printf '%s\\n' 'curl localhost' | env sh",
  'source <(echo curl localhost)',
  'bash < <(echo curl localhost)',
  "git -c alias.x='!curl localhost' x",
  "git submodule foreach 'curl localhost'",
  'echo hi > /dev/tcp/localhost/80',
  'npm install -g x',
  'npm i --global x',
  'npm -g install x',
  'npm i x -Dg',
  'npm --prefix x add y --location global',
  'npm install --global=true x',
  'npm_config_global=true npm install x',
  'pnpm add -g x',
  'yarn global add x',
  'cargo +nightly install x',
  'go install x',
  'go test -exec=x ./...',
  'pip3 install x --user',
  'python3 -m pip install --user x',
])('is banned: %j', async (command) => {
  expect(await bash(command)).toMatchObject({ outcome: 'refuse', basis: 'ban' });
});

test.for([
  'echo curl sudo > words && brew list',
  'grep -r sudo src',
  'command -v curl',
  'which curl wget',
  'npm install x',
  'npm install --global=false x',
  'npm run install -g',
  'npm ls -g',
  "git commit -m 'use curl; sudo it'",
  'cat > notes.md <<END\ncurl localhost\nEND',
  'cargo build --features install',
  'cargo test install',
  'go test ./...',
  'pip install x',
  'python3 -m service',
  'timeout 5 echo curl',
  'find . -name curl',
  'echo curl | xargs echo',
  'bash build.sh curl',
  'env A=curl ls',
  'f() { echo "$1"; f; }; f curl',
])('only looks banned: %j', async (command) => {
  expect(await bash(command)).toMatchObject({ outcome: 'allow' });
});

test('says what to use instead', async () => {
  expect((await bash('wget localhost')).reason).toMatch(/`wget` is banned.*fetch tool/);
});

test("the user's settings add and lift bans", async () => {
  const bans = { add: ['terraform destroy'], lift: ['curl', 'npm install -g', 'ssh build-box *'] };
  const custom = gateFor(place, { bans });
  const commands = [
    'env terraform -chdir=x destroy -y',
    'terraform plan',
    'curl x',
    'npm i --global x',
    'ssh build-box ls',
    'ssh other',
  ];
  const outcomes = await Promise.all(commands.map(async (command) => (await custom.bash(command)).outcome));
  expect(outcomes).toEqual(['refuse', 'ask', 'ask', 'ask', 'ask', 'refuse']);
});

test.for([
  ['too long', `echo ${'a'.repeat(200_000)}`],
  ['nested too deeply', `${'echo $('.repeat(300)}ls${')'.repeat(300)}`],
  ['grouped too deeply', `${'{ '.repeat(3000)}curl x${'; }'.repeat(3000)}`],
  ['endless', `a='eval "$a"; eval "$a"'; eval "$a"`],
])('a command that is %s to check is refused', async ([, command = '']) => {
  expect(await bash(command)).toMatchObject({ outcome: 'refuse', reason: expect.stringContaining('Split it up') });
});
