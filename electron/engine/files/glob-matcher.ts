import picomatch from 'picomatch';

function matcherOf(glob: string): (path: string) => boolean {
  const [, not, body = ''] = /^(!(?!\())?(.*)$/s.exec(glob)!;
  const matches = picomatch(body.includes('/') ? body.replace(/^\.?\//, '') : `**/${body}`, { dot: true });
  return (path) => matches(path) !== Boolean(not);
}

/** A glob without a slash matches names at any depth. `*.ts,*.js` is a list, and `(shop)` is a folder's name. */
export function globMatcher(glob: string): (path: string) => boolean {
  const plain = glob.replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, '\\($1\\)');
  const listed = /[{[!]/.test(plain) ? [] : plain.split(/, */).filter(Boolean);
  const matchers = [...new Set([plain, ...listed])].map((each) => matcherOf(each));
  return (path) => matchers.some((matches) => matches(path));
}
