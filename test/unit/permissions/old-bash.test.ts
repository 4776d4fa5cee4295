import { expect, test } from 'vitest';
import { analyzeCommand } from '#electron/engine/bash-analysis/analyze.ts';

const analyze = (command: string, oldBashRuns?: 'commands' | 'inner scripts') =>
  analyzeCommand(command, '/', { root: '/shop', readable: [], env: {}, isGuarded: () => false, oldBashRuns });
const commit = (message: string) => `git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`;

test.each([
  [commit('1) Call `touch marker`'), /git commit -F -/],
  [commit("Don't round"), /git commit -F -/],
  ["echo $(cat <<'EOF'\ntext\nEOF)", /here-document/],
  ["echo ${x%$(cat <<'EOF'\n}\ntouch marker\nEOF\n)}", /inside \$\{/],
  ['echo "$(case a in a) echo b;; esac)"', /`case`/],
  ['echo "$(echo a # ) `touch marker`\n)"', /comment/],
  ['echo "${name/a/"b"}"', /inside \$\{/],
  ['echo a {file}>log', /\{name\}/],
  ['make |& tail', /2>&1 \|/],
  ['make &>>log', />>file 2>&1/],
])('bash 3.2 is not given %j, and the model is told what to write', async (command, advice) => {
  await expect(analyze(command, 'commands')).rejects.toThrow(advice);
  await expect(analyze(command, 'inner scripts')).resolves.not.toEqual([]);
});

test.each([
  commit('Round the total\n\nFixes #12.'),
  "git commit -F - <<'EOF'\n1) Don't call `it`\nEOF",
  'echo "$(grep -c \' #)\' "${file%.*}" ${#name})" # done',
  'case a in a) echo "${x:-"b"}";; esac',
])('bash 3.2 is given %j', async (command) => {
  expect(await analyze(command, 'commands')).toEqual(await analyze(command));
});

test('beside a newer bash, `sh` is still the old one', async () => {
  await expect(analyze("sh -c 'make |& tail'", 'inner scripts')).rejects.toThrow('bash 3.2');
});
