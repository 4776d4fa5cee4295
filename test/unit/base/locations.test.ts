import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataDirectory, userFolders } from '#electron/base/locations.ts';
import { lookUp } from '#electron/engine/config/lookup.ts';
import { isProtected, protectedPlaces } from '#electron/engine/permissions/protected-paths.ts';

const HOME = '/nowhere/home';
const ROOT = '/nowhere/project';

test('the variables name the folders', () => {
  expect(userFolders({ HOME, XDG_CONFIG_HOME: '/c', XDG_DATA_HOME: '/d' })).toEqual({
    home: HOME,
    config: '/c',
    data: '/d',
  });
});

test('an empty variable counts as unset', () => {
  const env = { HOME, XDG_CONFIG_HOME: '', XDG_DATA_HOME: '' };
  expect(userFolders(env)).toEqual({ home: HOME, config: `${HOME}/.config`, data: `${HOME}/.local/share` });
  expect(dataDirectory(env)).toBe(dataDirectory({ HOME }));
  expect(userFolders({ HOME: '' }).home).toBe(homedir());
});

test.for(
  ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'CRUSH_GLOBAL_CONFIG', 'CRUSH_GLOBAL_DATA', 'HOME'].flatMap((name) =>
    ['', 'relative', '/elsewhere'].map((value) => ({ [name]: value })),
  ),
)('the folders that settings are read from are guarded, and the project is not, with %o', (variable) => {
  const env = { HOME, ...variable };
  const places = protectedPlaces(ROOT, '/nowhere/data', env);
  const files = lookUp(ROOT, env).origins.filter(({ scope, file }) => scope === 'user' && !file.startsWith('/etc/'));
  expect(files.map(({ file }) => isProtected(join(file, '../other'), ROOT, places))).toEqual([true, true, true]);
  expect(isProtected(`${ROOT}/notes.txt`, ROOT, places)).toBe(false);
});
