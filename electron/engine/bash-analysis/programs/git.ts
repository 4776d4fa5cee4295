import { join } from 'node:path';
import { code } from '#shared/rule-words.ts';
import { isFolder } from '../../../base/paths.ts';
import type { Arg } from '../steps.ts';
import { type Call, type Inspector, locate } from './call.ts';
import { GIT_COMMANDS, type GitCommand } from './git-commands.ts';
import { inspectRepository, type Repository } from './git-repository.ts';
import { certain, leadingText, scan, type Scanned } from './options.ts';

const HARMLESS_FLAG = /^(--no-pager|-P|--no-optional-locks|--literal-pathspecs|--no-replace-objects)$/;
const HARMLESS_SETTING = /^(color\.\w+=\w+|core\.quotepath=\w+|core\.pager=cat|pager\.\w+=false)$/i;
const CREDENTIAL = /token|password|secret|extraheader|:\/\/[^/\s]*(:[^/\s]*|[^/\s]{20})@/i;
/** They would garble a list of file names. */
const DECORATION =
  /^--(graph|oneline|format|pretty|relative|check|name-only|name-status|color|color-words|word-diff|quiet)$/;

interface Invocation {
  name: string;
  command: GitCommand;
  scanned: Scanned;
  args: Arg[];
  /** Without the pattern of `git grep`. */
  operands: Arg[];
}

/** The paths that `HEAD:src/a` could name. A revision may hold colons too. */
const afterColons = (text: string) => Array.from(text.matchAll(/:/g), ({ index }) => text.slice(index + 1));

function touchOperands(call: Call, { command, operands }: Invocation): void {
  if (command.operands === 'text') return;
  for (const operand of operands) call.touch(operand, command.operands === 'files' ? 'content' : 'names');
}

/** Judges objects that are named directly. Returns whether there is nothing else to show. */
async function touchObjects(call: Call, { name, operands, scanned }: Invocation, top: string): Promise<boolean> {
  const revisions = operands.filter((operand) => !scanned.trailing.includes(operand));
  const named = revisions.filter(({ text }) => text.includes(':') && !/^:[!^(/]/.test(text));
  for (const arg of named) {
    for (const path of afterColons(arg.text).flatMap((one) => [one, ...one.split(/(?<=[^/])\.{2,3}(?=[^/])/)])) {
      call.touch({ ...arg, text: /^\.\.?\//.test(path) ? path : join(top, path) }, 'content');
    }
  }
  const bare = operands.flatMap(({ text }) => text.split(/\.{2,3}/)).filter((text) => text && !text.includes(':'));
  const kinds =
    bare.length > 0
      ? await call.run('git', ['cat-file', '--batch-check'], bare.map((text) => `${text}^{}\n`).join(''))
      : '';
  if (/^\w+ blob /m.test(kinds)) throw call.unproved('shows a file by its hash, which could be any file');
  return name === 'cat-file' || (name === 'show' && named.length > 0 && named.length === revisions.length);
}

/** `--name-status` puts a letter before each name. A tag's message may come before the letter. */
function withoutStatuses(fields: string[]): string[] {
  let isName = false;
  return fields.filter((field) => {
    const isStatus = !isName && /(^|\n)[ACDMRTUXB]+\d*$/.test(field);
    isName = isStatus;
    return !isStatus;
  });
}

/** Rehearses the command to list the files whose lines it would print. */
async function touchShownFiles(call: Call, invocation: Invocation, { top }: Repository): Promise<void> {
  const { name, scanned, args, operands } = invocation;
  const files = operands.filter(({ text }) => !isFolder(locate(call.cwd, text)) && !text.startsWith(':'));
  if (scanned.has('--no-index') && files.length < operands.length) throw call.unproved('compares whole folders');
  for (const file of files) if (!file.text.includes(':')) call.touch(file, 'content');
  for (const range of scanned.values('-L'))
    for (const path of afterColons(range.text)) call.touch({ ...range, text: path }, 'content');
  if (scanned.has('-L', '--no-index') || (await touchObjects(call, invocation, top))) return;
  if (scanned.has('-s', '--no-patch')) throw call.unproved('is told both to show a patch and not to');

  const dropped = scanned.options.filter((option) => DECORATION.test(option.name)).map(({ source }) => source);
  const kept = args.filter((arg) => !dropped.includes(arg)).map(({ text }) => text);
  const listing =
    name === 'grep'
      ? ['-l', '--full-name']
      : ['--name-status', '--no-relative', ...(/^(log|show)$/.test(name) ? ['--format='] : [])];
  const subcommand = name.split(' ');
  const written = [...subcommand, ...args.map(({ text }) => text)];
  const names = await call.listNames([...subcommand, ...listing, '-z', '--no-color', ...kept], written);
  const paths = (name === 'grep' ? names : withoutStatuses(names))
    .flatMap((one) => [one, ...afterColons(one)])
    .map((one) => join(top, one));
  if (name === 'grep') return call.touchAll(paths, 'content');
  // A patch shows where a link points, and not what is there.
  for (const path of new Set(paths)) call.accesses.push({ path, use: 'content', span: call.program.span });
}

function checkCredentials(call: Call, { name, scanned, operands }: Invocation, { settings }: Repository): void {
  const wanted = operands[0]?.text.toLowerCase();
  const isShown = (key: string) => {
    if (name.startsWith('remote'))
      return /^(remote|url)\./.test(key) && (name !== 'remote' || scanned.options.length > 0);
    return (
      name.startsWith('config') &&
      (!wanted?.includes('.') || scanned.has('--get-regexp') || key.toLowerCase() === wanted)
    );
  };
  if (settings.some(({ key, value }) => isShown(key) && CREDENTIAL.test(`${key}=${value}`))) {
    throw call.unproved('would print a setting that holds a credential');
  }
}

async function inspect(call: Call, globals: Arg[], name: string, command: GitCommand, args: Arg[]): Promise<void> {
  const start = call.cwd;
  for (let at = 0; at < globals.length; at++) {
    const [option = call.program, value = call.program] = globals.slice(at, at + 2).map((arg) => certain(call, arg));
    if (option.text === '-C') call.cwd = call.touch(value, 'names');
    else if (option.text === '-c' ? !HARMLESS_SETTING.test(value.text) : !HARMLESS_FLAG.test(option.text)) {
      throw call.unproved(`has the option ${code(option.text)}, which is not known to be harmless`);
    }
    if (/^-[cC]$/.test(option.text)) at++;
  }
  const scanned = scan(call, command.options, args);
  if (command.reads?.(scanned) === false)
    throw call.unproved(`may change something with ${code(name)} and these arguments`);
  const operands = name === 'grep' ? leadingText(call, scanned, '-e')[1] : scanned.operands;
  const invocation = { name, command, scanned, args, operands };
  touchOperands(call, invocation);
  const repository = await inspectRepository(call, command.deep ?? false);
  checkCredentials(call, invocation, repository);
  if (name === 'grep' || command.patches?.(scanned)) await touchShownFiles(call, invocation, repository);
  // A file that it is given by name is printed whole, whatever the options.
  else if (name === 'show') await touchObjects(call, invocation, repository.top);
  if (call.cwd === start) call.allowRehearsal();
}

/** The inspector for one of git's reading commands. */
export function gitReader({ args, words }: Call): Inspector | undefined {
  let at = 0;
  while (words[at]?.startsWith('-')) at += /^-[cC]$/.test(words[at] ?? '') ? 2 : 1;
  for (const length of [2, 1]) {
    const name = words.slice(at, at + length).join(' ');
    const command = name.split(' ').length === length ? GIT_COMMANDS.get(name) : undefined;
    if (command && at + length <= words.length)
      return (call) => inspect(call, args.slice(0, at), name, command, args.slice(at + length));
  }
  return undefined;
}
