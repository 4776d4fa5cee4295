// The user's settings for npm and Maven name their mirrors, and also hold their passwords. A command gets the former.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import type { Substitute } from './confinement.ts';

/** Comments and logins, and the proxy and the cache, which are the sandbox's own. */
const LEFT_OUT_OF_NPMRC = /^\s*([#;]|\/\/|cache\s*=|[^=]*(auth|token|pass|secret|key|cert|user|email|otp|proxy))/i;

const withoutLogins = (text: string) => text.replace(/(?<=:\/\/)[^\s/<]*@/g, '');

const FILTERS: Record<string, (text: string) => string> = {
  '.npmrc': (text) =>
    text
      .split('\n')
      .filter((line) => line.includes('=') && !LEFT_OUT_OF_NPMRC.test(line))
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
