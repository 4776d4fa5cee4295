import type { Assignment, Command } from 'unbash';
import type { Span } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { isInside } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import { changeFolder } from './change-folder.ts';
import { childScope, disguises, guessOutput, scopeAfter } from './guesses.ts';
import { natureOf } from './nature.ts';
import { Call, locate, type Stream, type Surroundings } from './programs/call.ts';
import { inspect, isGenuine } from './programs/inspect.ts';
import { followRedirections } from './redirections.ts';
import { withGuessedValues, type Flow, type Scope, unchanged, union, type Value, withVariable } from './scope.ts';
import type { Access, Arg, Step } from './steps.ts';
import { taskOf } from './tasks.ts';
import { expandText, expandWord, type WordHost } from './words.ts';
import { innerOf, joinArgs, shellScriptOf } from './wrappers.ts';

/** What a simple command needs from the walk that it is part of. */
export interface CommandHost extends WordHost {
  readonly surroundings: Surroundings;
  add(step: Partial<Step> & Pick<Step, 'span' | 'cwd'>): void;
  /** A host for a command that another starts. Its steps are `implied` if that other one answers for them. */
  nested(implied: boolean): CommandHost;
  walkText(text: Arg, scope: Scope, stdin?: Stream): Promise<Flow>;
  /** Notes a state in which `continue` or `break` may leave the round of a loop. */
  leaveRound(scope: Scope): void;
  hasFunction(name: string): boolean;
  /** Walks the body of the function of this name, if the text has defined one. */
  walkFunction(name: string, scope: Scope): Promise<void>;
}

/** They change how output looks, and nothing else. */
const HARMLESS_SETTING =
  /^((LC_[A-Z]+|LANG|TZ|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|CI|NODE_ENV|RUST_BACKTRACE|PYTHONUNBUFFERED)=[\w.-]*|(GIT_)?PAGER=(cat)?|GIT_OPTIONAL_LOCKS=0)$/;
/** Their values are commands, which git and others run. */
const NAMES_COMMAND =
  /^((GIT_)?(PAGER|EDITOR)|VISUAL|BROWSER|GIT_(SSH|SSH_COMMAND|EXTERNAL_DIFF|SEQUENCE_EDITOR|ASKPASS))=/;
/** Upper-case names that mean nothing to bash. */
const PLAIN_NAME = /^([A-Z]\d?|([A-Z]+_)?(FILE|DIR|ROOT|SRC|REPO|BASE|TARGET|PATTERN|NAME|PKG|LOG)S?)$/;
const INTERPRETER = /^(python[\d.]*|node|ruby|perl|php|lua|deno|\w{0,2}sh|sqlite3|psql|xargs)$/;

/** Other upper-case names may steer the shell, and so may one that is exported already. */
export const isPrivateVariable = (name: string, { env }: Surroundings): boolean =>
  (/^[a-z][a-z\d_]*$/.test(name) || PLAIN_NAME.test(name)) && !Object.hasOwn(env, name);

interface Launch {
  args: Arg[];
  settings: Arg[];
  scope: Scope;
  span: Span;
  stdin: Stream | undefined;
  /** The folders that its globs looked through. */
  listed: Access[];
  /** False when another program starts it, so that it is no builtin. */
  byShell: boolean;
}

const split = ({ text }: Arg) => [text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1)] as const;

function isInProject({ text, known }: Arg, cwd: string | undefined, { root }: Surroundings): boolean {
  return probe(() => known && text.includes('/') && cwd !== undefined && isInside(root, locate(cwd, text))) ?? false;
}

async function launch(request: Launch, host: CommandHost): Promise<Flow> {
  const { args, scope, span, stdin, listed, byShell } = request;
  const [program, ...rest] = args;
  const { cwd } = scope;
  if (!program) return unchanged(scope);
  const settings = request.settings.filter(({ text, known }) => !known || !HARMLESS_SETTING.test(text));
  const env = {
    ...host.surroundings.env,
    ...Object.fromEntries(request.settings.filter((arg) => !settings.includes(arg)).map(split)),
  };
  const call = new Call(program, rest, cwd ?? '/', { ...host.surroundings, env }, stdin);
  const isOwn = (byShell && host.hasFunction(program.text)) || isInProject(program, cwd, host.surroundings);
  const step = { span, cwd, args, settings, isOwn };
  const isPlain = settings.length === 0 && cwd !== undefined && isGenuine(call, byShell);

  if (byShell && program.known && /^(cd|pushd|popd)$/.test(program.text)) {
    const { folder, flow } = changeFolder(args, scope);
    const accesses: Access[] = folder ? [...listed, { path: locate('/', folder), use: 'names', span }] : listed;
    const isFollowed =
      settings.length === 0 && (folder !== undefined || (program.text === 'popd' && rest.length === 0));
    host.add({
      ...step,
      accesses,
      concern: isFollowed ? undefined : 'It moves to a folder that cannot be told in advance.',
    });
    return flow;
  }

  if (isPlain && byShell && /^(continue|break)$/.test(program.text)) host.leaveRound(scope);

  const inner = innerOf(args, stdin?.guess ?? '');
  const shell = shellScriptOf(args, stdin?.guess ?? '');
  const [wrapped] = inner?.commands ?? [];
  if (isPlain && inner?.transparent && wrapped) {
    host.add({ ...step, implied: true });
    const passed = {
      args: wrapped,
      settings: [...request.settings, ...inner.settings],
      byShell: byShell && program.text === 'command',
    };
    return launch({ ...request, ...passed }, host.nested(false));
  }
  if (
    isPlain &&
    request.settings.length === 0 &&
    call.name === 'bash' &&
    call.words[0] === '-c' &&
    rest.length === 2 &&
    shell?.script.known &&
    !shell.script.loose
  ) {
    host.add({ ...step, implied: true });
    await host
      .nested(false)
      .walkText(shell.script, childScope(scope, request.settings), stdin && { guess: stdin.guess });
    return unchanged(scope);
  }

  const findings =
    cwd === undefined
      ? { concern: 'It runs in a folder that cannot be told in advance.' }
      : await inspect(call, byShell);
  const [setting] = settings;
  const concern =
    findings.concern ?? (setting && `Setting ${code(split(setting)[0])} can change what ${code(call.name)} does.`);
  // What such a command does depends on its input, which no pattern describes.
  const takesOrders = stdin
    ? concern && !taskOf(args)
    : INTERPRETER.test(call.name) && call.words.every((word) => word.startsWith('-')) && !taskOf(args)?.isPlain;
  host.add({
    ...step,
    ...findings,
    concern,
    isPlain,
    nature: concern ? natureOf(args, settings, cwd) : undefined,
    accesses: listed.concat(call.accesses),
    ...(takesOrders && { grantable: undefined }),
  });

  const behind = () => host.nested(true);
  const started = {
    ...request,
    settings: [...request.settings, ...(inner?.settings ?? [])],
    listed: [],
    byShell: false,
  };
  for (const command of [...(inner?.commands ?? []), ...disguises(args, cwd)])
    await launch({ ...started, args: command }, behind());
  for (const script of inner?.scripts ?? []) await behind().walkText(script, childScope(scope, started.settings));
  for (const arg of request.settings.filter(({ text }) => NAMES_COMMAND.test(text)))
    await behind().walkText({ ...arg, text: split(arg)[1] }, withGuessedValues(scope));
  if (shell) await behind().walkText(shell.script, childScope(scope, request.settings, shell.parameters));
  await host.walkFunction(program.text, childScope(scope, request.settings, args));
  const [evaluated] = program.text === 'eval' ? joinArgs(rest[0]?.text === '--' ? rest.slice(1) : rest) : [];
  if (evaluated) return behind().walkText(evaluated, scope, stdin);

  if (isPlain && byShell && program.text === 'exit' && /^\d{0,3}$/.test(call.words.join(' ')))
    return { ok: [], failed: [] };
  const after = concern ? scopeAfter(args, scope, stdin) : scope;
  return unchanged(after, { guess: guessOutput(args, scope, stdin), rehearse: concern ? undefined : call.rehearse });
}

async function valueOf(assignment: Assignment, scope: Scope, host: CommandHost): Promise<Value> {
  const { value, index, append, name } = assignment;
  if (index || value.type === 'ArrayValue') {
    await host.distrust(assignment, scope, 'It assigns to an array, which can run code.');
    return {
      text: value.type === 'ArrayValue' ? value.elements.map((word) => word.value).join(' ') : '',
      known: false,
    };
  }
  const { text, known } = await expandText(value, scope, host);
  return append ? { text: (scope.variables.get(name)?.text ?? '') + text, known: false } : { text, known };
}

export async function walkSimpleCommand(node: Command, scope: Scope, host: CommandHost, piped?: Stream): Promise<Flow> {
  const span = host.spanOf(node);
  const listed: Access[] = [];
  const args: Arg[] = [];
  const settings: Arg[] = [];
  let assigned = scope;
  const assign = async (assignment: Assignment, isSure: boolean): Promise<Arg> => {
    const value = await valueOf(assignment, assigned, host);
    assigned = withVariable(assigned, assignment.name, { text: value.text, known: value.known && isSure });
    return { text: `${assignment.name}=${value.text}`, known: value.known, span: host.spanOf(assignment) };
  };
  for (const word of node.name ? [node.name, ...node.args] : []) {
    if (word.type === 'Assignment') args.push(await assign(word, false));
    else for (const arg of await expandWord(word, scope, host, listed)) args.push(arg);
  }
  const declared = assigned;
  for (const item of node.prefix)
    if (item.type === 'Assignment') settings.push(await assign(item, node.redirects.length === 0));
  // With no program, bash assigns first and redirects after.
  const { steps, stdin, keepsOutput } = await followRedirections(
    node.redirects,
    args.length > 0 ? scope : withGuessedValues(assigned),
    host,
    piped,
  );
  for (const step of steps) host.add(step);

  if (args.length === 0) {
    for (const setting of settings) {
      const [name] = split(setting);
      if (setting.known && isPrivateVariable(name, host.surroundings)) continue;
      host.add({
        span: setting.span,
        cwd: scope.cwd,
        concern: `Setting ${code(name)} can change what later commands do.`,
      });
    }
    return unchanged(assigned);
  }
  const flow = await launch({ args, settings, scope, span, stdin, listed, byShell: true }, host);
  if (declared !== scope) return unchanged(declared);
  if (node.redirects.length === 0) return flow;
  // A redirection that fails keeps the command from running.
  const output = keepsOutput ? flow.output : flow.output && { guess: flow.output.guess };
  return { ok: flow.ok, failed: union(flow.failed, [scope]), output };
}
