// The user's settings for npm and Maven name their mirrors, and also hold their passwords. A command gets the former.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import type { Substitute } from './confinement.ts';

const NPM_SETTING =
  /^\s*((@[\w.-]+:)?registry|ca(file)?|strict-ssl|save-[\w-]+|ignore-scripts|legacy-peer-deps|engine-strict|fund|audit|update-notifier|before|min(imum)?-release-age|node-linker)\s*=/;

const withoutLogins = (text: string) => text.replace(/(?<=:\/\/)[^\s/<]*@/g, '');

const FILTERS: Record<string, (text: string) => string> = {
  '.npmrc': (text) =>
    text
      .split('\n')
      .filter((line) => NPM_SETTING.test(line))
      .join('\n'),
  '.m2/settings.xml': (text) =>
    text.replace(/<!--[^]*?-->/g, '').replace(/<(servers|proxies|properties)\b[^]*?<\/\1\s*>/g, ''),
};

/** Writes the copies into `folder`. */
export function packageSettings(home: string, folder: string): Substitute[] {
  return Object.entries(FILTERS).flatMap(([name, filter]) => {
    const target = resolvePath(home, name);
    const text = probe(() => readFileSync(target, 'utf8'));
    if (text === undefined) return [];
    const source = join(folder, basename(name));
    const copy = withoutLogins(filter(text));
    if (probe(() => readFileSync(source, 'utf8')) !== copy) writeFileSync(source, copy);
    return { source, target, isWritable: false };
  });
}
