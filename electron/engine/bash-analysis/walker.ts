// Follows a script's control flow, and collects the steps of every command that could run.
import { setImmediate } from 'node:timers/promises';
import { forEachChild, parse } from 'unbash';
import type { AndOr, For, If, ParsedScript, Pipeline, Statement, SyntaxNode } from 'unbash';
import type { Span } from '#shared/permissions.ts';
import { walkCondition } from './conditions.ts';
import { checkForOldBash } from './old-bash.ts';
import { locate, type Stream, type Surroundings } from './programs/call.ts';
import { followRedirections } from './redirections.ts';
import { blur, withGuessedValues, type Flow, outcomes, type Scope, unchanged, union, withVariable } from './scope.ts';
import { type CommandHost, isPrivateVariable, walkSimpleCommand } from './simple-command.ts';
import type { Access, Arg, Step } from './steps.ts';
import { expandWord } from './words.ts';

const MAX_DEPTH = 24;
const MAX_VISITS = 20_000;
const MAX_ROUNDS = 200;

/** The command is past one of the limits on depth and size. */
export class TooComplex extends Error {}

interface Walk {
  surroundings: Surroundings;
  steps: Step[];
  visits: number;
  functions: Map<string, SyntaxNode>;
  /** The states in which `continue` and `break` were met. */
  jumps: Scope[];
  /** Code that cannot be reached is still checked, in the latest scope. */
  latest: Scope;
}

interface Nesting {
  depth: number;
  implied: boolean;
  /** Set inside text of its own, whose positions mean nothing in the command. */
  span?: Span;
}

const guessOnly = (stream: Stream | undefined) => stream && { guess: stream.guess };

export class Walker implements CommandHost {
  readonly #walk: Walk;
  readonly #nesting: Nesting;

  constructor(walk: Walk, nesting: Nesting = { depth: 0, implied: false }) {
    if (nesting.depth > MAX_DEPTH) throw new TooComplex();
    this.#walk = walk;
    this.#nesting = nesting;
  }

  get surroundings(): Surroundings {
    return this.#walk.surroundings;
  }

  spanOf({ pos, end }: { pos: number; end: number }): Span {
    return this.#nesting.span ?? { start: pos, end };
  }

  add(step: Partial<Step> & Pick<Step, 'span' | 'cwd'>): void {
    if (this.#walk.visits++ > MAX_VISITS) throw new TooComplex();
    const cwd = step.cwd && locate('/', step.cwd);
    this.#walk.steps.push({
      args: [],
      settings: [],
      accesses: [],
      ...step,
      cwd,
      implied: step.implied || this.#nesting.implied,
    });
  }

  nested(implied: boolean, span = this.#nesting.span): Walker {
    return new Walker(this.#walk, { depth: this.#nesting.depth + 1, implied: implied || this.#nesting.implied, span });
  }

  walkText({ text, span }: Arg, scope: Scope, stdin?: Stream): Promise<Flow> {
    return this.nested(false, span).walkSource(text, scope, stdin);
  }

  async walkSource(text: string, scope: Scope, stdin?: Stream): Promise<Flow> {
    const span = this.spanOf({ pos: 0, end: text.length });
    if (/[^\P{C}\t\n\u200d\p{Cn}]/u.test(text))
      this.add({ span, cwd: scope.cwd, concern: 'It holds characters that cannot be seen.' });
    // bash joins continued lines before all else, so that one can split a `$(` or a keyword.
    if (/[^\s\\]\\\n\S/.test(text)) {
      this.add({ span, cwd: scope.cwd, concern: 'It continues a line in the middle of a word.' });
      await this.nested(true, span).#script(parse(text.replaceAll('\\\n', '')), scope, stdin);
    }
    const script = parse(text);
    const { oldBashRuns } = this.surroundings;
    if (oldBashRuns === 'commands' || (oldBashRuns && this.#nesting.depth > 0)) checkForOldBash(script, text);
    return this.#script(script, scope, stdin);
  }

  leaveRound(scope: Scope): void {
    this.#walk.jumps.push(scope);
  }

  hasFunction(name: string): boolean {
    return this.#walk.functions.has(name);
  }

  async walkFunction(name: string, scope: Scope): Promise<void> {
    const { functions } = this.#walk;
    const body = functions.get(name);
    if (!body) return;
    // Forgotten meanwhile, as it may call itself.
    functions.delete(name);
    await this.nested(true).#node(body, scope);
    functions.set(name, body);
  }

  async substitute(script: ParsedScript | undefined, node: SyntaxNode, scope: Scope): Promise<string> {
    if (!script) throw new TooComplex();
    const span = script.source === undefined ? this.#nesting.span : this.spanOf(node);
    return (await this.nested(false, span).#script(script, scope)).output?.guess ?? '';
  }

  async distrust(node: SyntaxNode, scope: Scope, concern: string): Promise<void> {
    this.add({ span: this.spanOf(node), cwd: scope.cwd, concern });
    await this.#descend(node, withGuessedValues(scope));
  }

  /** Walks the commands inside syntax that is not followed itself. */
  async #descend(node: SyntaxNode, scope: Scope): Promise<void> {
    if ('script' in node) {
      await this.substitute(node.script, node, scope);
      return;
    }
    const children: SyntaxNode[] = [];
    forEachChild(node, (child) => void children.push(child));
    for (const child of children) {
      if (child.type === 'CompoundList' || child.type === 'Command') await this.#node(child, scope);
      else await this.#descend(child, scope);
    }
  }

  #script(script: ParsedScript, scope: Scope, stdin?: Stream): Promise<Flow> {
    const [error] = script.errors ?? [];
    if (script.errors?.some(({ message }) => /depth|nest/i.test(message))) throw new TooComplex();
    if (error)
      this.add({ span: this.spanOf(script), cwd: scope.cwd, concern: `It is not valid shell: ${error.message}.` });
    return this.#list(script.commands, scope, stdin);
  }

  async #inEach(node: SyntaxNode, scopes: Scope[], stdin?: Stream): Promise<Flow> {
    const flows: Flow[] = [];
    for (const scope of scopes) flows.push(await this.#node(node, scope, stdin));
    if (scopes.length === 0) await this.#node(node, this.#walk.latest, stdin);
    const [ok, failed] = [union(...flows.map((flow) => flow.ok)), union(...flows.map((flow) => flow.failed))];
    return { ok, failed, output: guessOnly(flows[0]?.output) };
  }

  async #list(statements: readonly Statement[], scope: Scope, stdin?: Stream): Promise<Flow> {
    let flow = unchanged(scope);
    let guess = '';
    for (const { command, background } of statements) {
      const before = outcomes(flow);
      const after = await this.#inEach(command, before, background ? undefined : guessOnly(stdin));
      flow = background ? { ok: before, failed: before } : after;
      if (after.output?.guess) guess += `${after.output.guess}\n`;
    }
    return { ...flow, output: { guess } };
  }

  async #andOr({ commands, operators }: AndOr, scope: Scope, stdin?: Stream): Promise<Flow> {
    let flow: Flow = { ok: [scope], failed: [] };
    for (const [index, command] of commands.entries()) {
      const isAnd = operators[index - 1] !== '||';
      const next = await this.#inEach(command, isAnd ? flow.ok : flow.failed, guessOnly(stdin));
      const output = next.output?.guess ? next.output : flow.output;
      flow = { ok: union(next.ok, isAnd ? [] : flow.ok), failed: union(next.failed, isAnd ? flow.failed : []), output };
    }
    return flow;
  }

  async #pipeline({ commands, operators, prefixes }: Pipeline, scope: Scope, stdin?: Stream): Promise<Flow> {
    let flow = unchanged(scope, stdin);
    for (const [index, command] of commands.entries()) {
      const output = operators[index - 1] === '|&' ? guessOnly(flow.output) : flow.output;
      flow = await this.#node(command, scope, index === 0 ? stdin : (output ?? { guess: '' }));
    }
    // Each part of a real pipeline runs in a subshell.
    if (commands.length > 1) return unchanged(scope, guessOnly(flow.output));
    return prefixes.some(({ type }) => type === 'Negation') ? { ok: outcomes(flow), failed: outcomes(flow) } : flow;
  }

  async #if(node: If, scope: Scope, stdin?: Stream): Promise<Flow> {
    const ends: Scope[][] = [];
    let remaining = [scope];
    for (const branch of [node, ...node.elif]) {
      const { ok, failed } = await this.#inEach(branch.clause, remaining, stdin);
      ends.push(outcomes(await this.#inEach(branch.then, ok, stdin)));
      remaining = failed;
    }
    const all = union(...ends, node.else ? outcomes(await this.#inEach(node.else, remaining, stdin)) : remaining);
    return { ok: all, failed: all };
  }

  async #for({ name, wordlist, body }: For, scope: Scope, stdin?: Stream): Promise<Flow> {
    const span = this.spanOf(name);
    const accesses: Access[] = [];
    const items: Arg[] = [];
    for (const word of wordlist ?? []) items.push(...(await expandWord(word, scope, this, accesses)));
    const fits = wordlist !== undefined && items.length <= MAX_ROUNDS && this.#walk.visits < MAX_VISITS / 4;
    const isFollowed = isPrivateVariable(name.text, this.surroundings) && items.every(({ known }) => known);
    this.add({
      span,
      cwd: scope.cwd,
      accesses,
      concern: isFollowed ? undefined : 'It has a loop that cannot be followed.',
    });
    let current = scope;
    for (const item of fits && items.length > 0
      ? items
      : [
          { text: items[0]?.text ?? '', known: false },
          { text: '', known: false },
        ]) {
      const earlier = this.#walk.jumps.length;
      const flow = await this.#node(body, withVariable(current, name.text, item), guessOnly(stdin));
      current = blur(current, [...this.#walk.jumps.splice(earlier), ...outcomes(flow)]);
    }
    return unchanged(current);
  }

  async #node(node: SyntaxNode, scope: Scope, stdin?: Stream): Promise<Flow> {
    if (this.#walk.visits++ > MAX_VISITS) throw new TooComplex();
    if (this.#walk.visits % 50 === 0) await setImmediate();
    this.#walk.latest = scope;
    switch (node.type) {
      case 'Command':
        return walkSimpleCommand(node, scope, this, stdin);
      case 'CompoundList':
        return this.#list(node.commands, scope, stdin);
      case 'AndOr':
        return this.#andOr(node, scope, stdin);
      case 'Pipeline':
        return this.#pipeline(node, scope, stdin);
      case 'BraceGroup':
        return this.#node(node.body, scope, stdin);
      case 'Subshell':
        return unchanged(scope, (await this.#node(node.body, scope, stdin)).output);
      case 'If':
        return this.#if(node, scope, guessOnly(stdin));
      case 'For':
        return this.#for(node, scope, stdin);
      case 'TestCommand':
        await walkCondition(node.expression, scope, this);
        return unchanged(scope);
      case 'Redirected': {
        const redirected = await followRedirections(node.redirects, scope, this, stdin);
        for (const step of redirected.steps) this.add(step);
        const flow = await this.#node(node.command, scope, redirected.stdin);
        return { ...flow, failed: union(flow.failed, [scope]) };
      }
      case 'While': {
        this.add({ span: this.spanOf(node), cwd: scope.cwd, concern: 'It has a loop that cannot be followed.' });
        const entered = await this.#node(node.clause, withGuessedValues(scope), guessOnly(stdin));
        const flow = await this.#inEach(node.body, outcomes(entered), guessOnly(stdin));
        return unchanged(withGuessedValues(blur(scope, outcomes(flow))));
      }
      default:
        await this.distrust(node, scope, 'It has a loop, function or other construct that cannot be followed.');
        if (node.type === 'Function') this.#walk.functions.set(node.name.value, node.body);
        return unchanged(withGuessedValues(scope));
    }
  }
}
