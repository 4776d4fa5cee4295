import { type CommandGroup, REGISTRIES, type RuleSubject } from './permissions.ts';
import { ellipsize } from './text.ts';

/** Marks text as code in a reason or a label: on one line, and with no backtick of its own. */
export const code = (text: string, length = 80): string =>
  `\`${ellipsize(text.replaceAll('`', 'ˋ').replace(/\s*\n\s*/g, ' ↵ '), length)}\``;

export const GROUP_WORDS: Record<CommandGroup, string> = {
  commits: '`git add`, plain commits and new branches',
  'remote-reads': 'reading from remotes with `git fetch`, `git pull` and `gh`',
  go: 'building, testing and checking Go code in this project',
  cargo: 'building, testing and checking with Cargo in this project',
  lookups: 'reading with `grep`, `cat` and the like wherever their paths lead, in the read-only sandbox',
  sandbox: 'running commands in the sandbox',
};

export function describeSubject(subject: RuleSubject, showPath = (path: string) => path): string {
  switch (subject.kind) {
    case 'tool':
      return `every call of ${code(subject.tool)}`;
    case 'path':
      return `${subject.tool === '*' ? 'any tool' : code(subject.tool)} in ${code(showPath(subject.path), 300)}`;
    case 'command':
      return code(subject.pattern, 300) + (subject.folder ? ` in ${code(showPath(subject.folder), 300)}` : '');
    case 'group':
      return GROUP_WORDS[subject.group];
    case 'host':
      return `fetching from ${code(subject.host)}`;
    case 'connect':
      return `connections to ${subject.host === REGISTRIES ? 'the package registries' : code(subject.host)}`;
    case 'writable':
      return `writing to ${code(showPath(subject.path), 300)} from the sandbox`;
  }
}
