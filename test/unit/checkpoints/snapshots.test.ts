import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Scanner } from '#electron/engine/checkpoints/scanner.ts';
import { SnapshotStore } from '#electron/engine/checkpoints/snapshot-store.ts';
import { contentOf, readContent, removeContent, writeContent } from '#electron/engine/checkpoints/versions.ts';
import { openCheckpoints, treeOf } from '#test/support/checkpoints.ts';
import { projectContext, scratch } from '#test/support/unit.ts';

function project(files: Record<string, string> = {}, folder = '.') {
  const place = scratch();
  for (const [name, text] of Object.entries(files)) place.write(name, text);
  const context = projectContext(place, { root: place.path(folder) });
  const store = new SnapshotStore(context);
  const scanner = new Scanner(context, store);
  return {
    place,
    store,
    scanner,
    warnings: context.warnings,
    /** What the command changed, and the function that puts all of it back. */
    run: async (command: string) => {
      await scanner.look();
      place.sh(command);
      const { changes, gaps } = await scanner.look(Date.now());
      return {
        names: changes.map(({ summary }) => `${summary.status} ${summary.path}`),
        gaps: gaps.map(({ path }) => path.slice(context.root.length + 1)),
        async putBack() {
          for (const { path, before } of changes) {
            const content = await store.images.load(before);
            await (content ? writeContent(path, content) : removeContent(context.root, path));
          }
        },
      };
    },
    lost: async (...names: string[]) =>
      (await scanner.unrestorable(names.map((name) => place.path(name)))).map(({ path }) => path),
    /** A stand-in for git that runs `script` first. */
    beforeGit: (script: string) => {
      place.write('../bin/git', `#!/bin/bash\n${script}\nexec ${place.sh('command -v git').trim()} "$@"\n`, 0o755);
    },
  };
}

const twenty = Object.fromEntries([...Array(20).keys()].map((n) => [`src/f${n}`, `old ${n}\n`]));

describe('what is covered', () => {
  test('small ignored files come back, and what a tool makes again is passed over', async () => {
    const rebuilt = ['dist/app.js', 'node_modules/x/i.js', 'env/pyvenv.cfg', 'main.o'];
    const { place, run } = project({
      '.gitignore': '.env\ndata/\ndist/\nenv/\n*.o\nnode_modules/\n',
      '.env': 'KEY=1\n',
      'data/orders.db': 'orders',
      'build/release.sh': 'not ignored',
      ...Object.fromEntries(rebuilt.map((name) => [name, 'made'])),
    });
    place.commitAll();
    const changes = await run('git clean -qfdX; rm -r build');
    expect(changes).toMatchObject({
      names: ['deleted .env', 'deleted build/release.sh', 'deleted data/orders.db'],
      gaps: [],
    });
    await changes.putBack();
    expect([place.read('.env'), place.read('data/orders.db')]).toEqual(['KEY=1\n', 'orders']);
  });

  test('a tracked file is covered whatever pattern matches it, also when it is added later', async () => {
    const names = ['dist/api.js', 'node_modules/patched/i.js', 'prebuilt.so'];
    const { place, run } = project({
      '.gitignore': 'dist/\n*.so\n',
      'node_modules/other/i.js': 'old',
      ...Object.fromEntries(names.map((name) => [name, 'old'])),
    });
    place.sh('git init -q');
    await run(`git add -f ${names.join(' ')}`);
    const changes = await run(`echo new | tee ${names.join(' ')} node_modules/other/i.js`);
    expect(changes.names).toEqual(names.map((name) => `changed ${name}`));
  });

  test("a package follows the repository's top, its info/exclude and the global file", async () => {
    const made = ['target', 'dist', 'out', 'build'].map((folder) => [`core/${folder}/f`, 'x']);
    const { place, run } = project({ '.gitignore': 'target/\n!build/\n', ...Object.fromEntries(made) }, 'core');
    place.sh(`git init -q; echo /core/dist >> .git/info/exclude
      printf 'out\\nbuild\\n' > ~/ignored; git config --global core.excludesFile '~/ignored'`);
    expect((await run('rm -r core/*')).names).toEqual(['deleted build/f']);
  });

  test('it can be told beforehand what would be gone for good', async () => {
    const { place, lost, scanner } = project({
      '.gitignore': '.env\nuploads/\ndist/\n',
      '.env': 'KEY=1',
      'src/a.ts': 'a',
      'dist/a.js': 'a',
      'deep/lib/f': 'f',
      '../elsewhere': 'e',
    });
    place.sh('git init -q; git init -q deep/lib; mkdir uploads; touch uploads/{1..1001}; truncate -s 11M deep/video');
    for (const hasSnapshot of [false, true]) {
      if (hasSnapshot) await scanner.look();
      expect(await lost('.env', 'src', 'dist', 'absent', '../absent')).toEqual([]);
      expect(await lost('deep')).toEqual(['deep/video', 'deep/lib/.git']);
      expect(await lost('uploads/7', '.git/config', '../elsewhere')).toEqual([
        place.path('../elsewhere'),
        'uploads/7',
        '.git/config',
      ]);
      expect((await lost('.')).sort()).toEqual(['.git', 'deep/lib/.git', 'deep/video', 'uploads']);
    }
  });

  test('asking takes nothing from the record of a running command', async () => {
    const { place, lost, scanner } = project({ a: 'a', b: 'b' });
    await scanner.look();
    place.sh('rm a');
    await lost('b');
    expect((await scanner.look(Date.now())).changes).toMatchObject([{ path: place.path('a') }]);
  });
});

describe('limits', () => {
  test('too much data is left out and named, once, and the source is kept', async () => {
    const { place, run, warnings, lost } = project(twenty);
    place.sh('mkdir data; for n in $(seq 70); do truncate -s 8M data/$n.bin; done');
    expect(await run('rm src/f1 data/7.bin')).toMatchObject({ names: ['deleted src/f1'], gaps: ['data/7.bin'] });
    expect(await run('rm src/f2')).toMatchObject({ names: ['deleted src/f2'], gaps: [] });
    expect(warnings).toEqual([expect.stringMatching(/^Snapshots leave out data\/1.bin and 69 others: .*disk cap/)]);
    expect(await lost('data')).toHaveLength(69);
  });

  test('a large ignored folder is named until it has shrunk', async () => {
    const { place, run } = project({ '.gitignore': 'uploads/\n', a: 'a' });
    place.sh('mkdir uploads; touch uploads/{1..1001}');
    expect(await run('rm a uploads/{2..1001}')).toMatchObject({ gaps: ['uploads'] });
    expect(await run('rm uploads/1')).toMatchObject({ names: ['deleted uploads/1'], gaps: [] });
  });

  test("past a command's limit, only its largest new files are lost", async () => {
    const { store, run } = project({ a: 'a' });
    store.cap = 2 ** 20;
    const changes = await run('rm a; echo b > b; head -c 600000 /dev/urandom > big');
    expect(changes).toMatchObject({ names: ['deleted a', 'added b'], gaps: ['big'] });
  });

  test('under the disk cap, a copy that an undo needs outlasts newer ones', async () => {
    const { store } = project();
    const [older, newer] = ['older', 'newer'].map((text) => contentOf(Buffer.from(text), 0o100644));
    for (const content of [older, newer]) await store.images.save(content);
    fs.utimesSync(join(store.folder, 'images', older.hash), 1, 1);
    await store.images.trim(4096, new Set([older.hash]));
    expect([store.images.has(older), store.images.has(newer)]).toEqual([true, false]);
  });

  test('a file that outgrows the snapshot can be taken back', async () => {
    const { place, run } = project({ 'app.db': 'small' });
    await (await run('truncate -s 11M app.db')).putBack();
    expect(place.read('app.db')).toBe('small');
  });

  test('thousands of deletions take a handful of git runs', async () => {
    const { place, run, beforeGit } = project();
    place.sh('mkdir many; touch many/{1..3000}');
    beforeGit('echo $1 >> ../runs');
    expect((await run('rm -r many; : > ../runs')).names).toHaveLength(3000);
    expect(place.read('../runs').split('\n').length).toBeLessThan(8);
  });

  test('a file that kills git by changing under it costs nothing else', async () => {
    const { place, run, beforeGit } = project({ ...twenty, 'bundle.js': 'first' });
    beforeGit(`if [[ $* == *--add* ]]; then
      tee ../names > /dev/null
      if grep -qa bundle.js ../names; then echo more >> bundle.js; touch "$GIT_INDEX_FILE.lock"; kill -BUS $$; fi
      exec < ../names
    fi`);
    const changes = await run('rm src/f1; echo built > bundle.js');
    expect(changes).toMatchObject({ names: ['changed bundle.js', 'deleted src/f1'], gaps: [] });
    await changes.putBack();
    expect(place.read('bundle.js')).toMatch(/^firstmore/);
  });
});

describe("borrowing from the user's git", () => {
  /** Old enough for git to trust its index. */
  const settle = 'find . -path ./.git -prune -o -type f -exec touch -d 2020-01-01 {} +';
  const commit = `git init -q; ${settle}; git add -A; git commit -qm first; git gc -q`;

  test.each(['packed', 'loose'])(
    'what it holds %s is not stored again, and outlasts the deletion of .git',
    async (how) => {
      const { place, run, beforeGit } = project(twenty);
      place.sh(how === 'packed' ? commit : commit.replace('; git gc -q', ''));
      const tree = treeOf(place.path('src'));
      beforeGit('echo "$*" >> ../runs');
      const changes = await run('cp ../runs ../first-runs; rm -rf .git src');
      expect(place.read('../first-runs')).not.toContain('update-index');
      await changes.putBack();
      expect(treeOf(place.path('src'))).toEqual(tree);
    },
  );

  test('objects that a power cut has left empty do not stand in for their files', async () => {
    const { place, run } = project(twenty);
    place.sh(commit.replace('; git gc -q', ''));
    place.sh("for id in $(git ls-files -s | cut -c8-47 | sed 's|..|.git/objects/&/|'); do rm -f $id; touch $id; done");
    const tree = treeOf(place.path('src'));
    await (await run('rm -r src')).putBack();
    expect(treeOf(place.path('src'))).toEqual(tree);
  });

  test.each([
    ['line ends', 'git config core.autocrlf true', 'git config --unset core.autocrlf'],
    [
      'a filter that keeps the size',
      "git config filter.f.clean 'touch ../ran; tr a-z A-Z'; echo '* filter=f' > .git/info/attributes",
      'rm ../ran',
    ],
    ['assume-unchanged', '', "git update-index --assume-unchanged f; printf 'ONE\\r\\n' > f"],
    ['skip-worktree', '', "git update-index --skip-worktree f; printf 'ONE\\r\\n' > f"],
    ['a blob in no pack', '', `echo staged > f; ${settle}; git add f`],
    ['a split index', '', 'git update-index --split-index'],
    ['a damaged index', '', 'echo junk > .git/index'],
    [
      'a conflict',
      '',
      'git switch -qc b; echo b > f; git commit -qam b; git switch -q -; echo a > f; git commit -qam a; git merge b || true',
    ],
  ])('the bytes on disk come back, and no program runs, with %s', async (_, before, after) => {
    const { place, run } = project({ f: 'one\r\n' });
    place.sh(`git init -q\n${before}\n${commit}\n${after}\ngit config core.fsmonitor 'touch ../ran'`);
    const bytes = place.bytes('f');
    await (await run('rm -rf .git f')).putBack();
    expect([place.bytes('f'), place.exists('../ran')]).toEqual([bytes, false]);
  });
});

describe('modes', () => {
  const modes = (folder: string) => execFileSync('ls', ['-l', folder], { encoding: 'utf8' }).match(/^-.{9}/gm);

  test.each(['rm src/*', 'chmod 666 src/*', 'echo new > t; mv t src/f1'])(
    'come back whole after %s',
    async (command) => {
      const { place, run } = project(twenty);
      await run('true');
      place.sh('chmod 600 src/f1; chmod 750 src/f2; chmod 664 src/f3');
      const before = modes(place.path('src'));
      await (await run(command)).putBack();
      expect(modes(place.path('src'))).toEqual(before);
    },
  );

  test('a private folder comes back private, also after a restart', async () => {
    const { place } = project({ 'keys/live/a': 'a' });
    place.sh('chmod 700 keys; chmod 2750 keys/live');
    await openCheckpoints(place).command('rm -r keys');
    await openCheckpoints(place).rewind();
    expect(['keys', 'keys/live'].map((name) => fs.statSync(place.path(name)).mode & 0o7777)).toEqual([0o700, 0o2750]);
  });

  test('a mode that an earlier release took from git never opens a private file', async () => {
    const { place } = project();
    place.write('key', 'new', 0o600);
    await writeContent(place.path('key'), contentOf(Buffer.from('old'), 0o100644));
    expect((await readContent(place.path('key')))!.mode & 0o777).toBe(0o600);
  });

  test('saved copies are for the user alone, also in folders that were open', async () => {
    const { store, run } = project({ '.env': 'KEY=1', ...twenty });
    for (const name of ['git', 'images']) fs.mkdirSync(join(store.folder, name), { recursive: true, mode: 0o755 });
    await run('rm .env');
    const modeOf = (name: string) => fs.statSync(join(store.folder, name)).mode & 0o777;
    expect(fs.readdirSync(store.folder).map(modeOf)).toEqual([0o700, 0o700]);
  });
});
