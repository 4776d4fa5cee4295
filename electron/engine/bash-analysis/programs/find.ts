import { code } from '#shared/rule-words.ts';
import type { Arg } from '../steps.ts';
import { type Call, splitNames } from './call.ts';
import { certain } from './options.ts';
import { deletion, inspectForEach, type InspectorLookup } from './xargs.ts';

const words = (line: string) => new Set(line.split(' '));

const ALONE = words(
  '( ) ! , -a -and -o -or -not -true -false -empty -prune -depth -xdev -mount -daystart -readable -writable -executable -nouser -nogroup -print -print0 -ls -quit',
);
const WITH_TEXT = words(
  '-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -type -xtype -maxdepth -mindepth -size -perm -user -group -uid -gid -links -inum -mtime -mmin -atime -amin -ctime -cmin -newermt -printf',
);
const WITH_FILE = words('-newer -anewer -cnewer -samefile');
const PRINTS = words('-print -print0 -ls -printf');

/** Where the command of an `-exec` that begins at `start` ends. */
export const endOfExec = (args: Arg[], start: number): number =>
  args.findIndex(({ text }, at) => at >= start && (text === ';' || (text === '+' && args[at - 1]?.text === '{}')));

export async function find(call: Call, lookUp: InspectorLookup): Promise<void> {
  const args = call.words[0] === '-P' ? call.args.slice(1) : call.args;
  const expressionAt = args.findIndex(({ text }) => /^-.|^[(!]$/s.test(text));
  const starts = expressionAt < 0 ? args : args.slice(0, expressionAt);
  for (const start of starts.length > 0 ? starts : ['.']) call.touch(start, 'names');

  const expression = args.slice(starts.length).map((arg) => certain(call, arg));
  // The same search, which only names the files that `-exec` would get.
  const rehearsal = starts.length > 0 ? starts.map(({ text }) => text) : ['.'];
  const commands: Arg[][] = [];
  for (let at = 0; at < expression.length; at++) {
    const [{ text } = call.program, value] = expression.slice(at, at + 2);
    const end = text === '-exec' ? endOfExec(expression, at) : -1;
    if (end > 0) {
      if (commands.length === 0) rehearsal.push('-print0');
      commands.push(expression.slice(at + 1, end));
      at = end;
      continue;
    }
    if (text === '-delete' && commands.length === 0 && at === expression.length - 1)
      throw await deletion(call, async () => splitNames(await call.run('find', [...rehearsal, '-depth', '-print0'])));
    // What follows could depend on whether the command succeeds.
    if (commands.length > 0 && !/^(\)|-print0?)$/.test(text)) throw call.unproved('goes on after `-exec`');
    const taken = WITH_TEXT.has(text) || WITH_FILE.has(text) ? value : undefined;
    if (!taken && !ALONE.has(text)) throw call.unproved(`has ${code(text)}, which is not known to be harmless`);
    if (taken) at++;
    if (taken && WITH_FILE.has(text)) call.touch(taken, 'names');
    rehearsal.push(...(PRINTS.has(text) ? ['-true'] : taken ? [text, taken.text] : [text]));
  }
  if (commands.length === 0) return call.allowRehearsal();
  const listNames = async () => splitNames(await call.run('find', rehearsal));
  for (const command of commands) await inspectForEach(call, command, '{}', listNames, lookUp);
}
