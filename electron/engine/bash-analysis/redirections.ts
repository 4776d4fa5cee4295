import type { Redirection } from 'unbash';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { reach, type Stream } from './programs/call.ts';
import type { Scope } from './scope.ts';
import type { Access, Arg, Step, Use } from './steps.ts';
import { expandHereDocument, expandText, expandWord, type WordHost } from './words.ts';

const HARMLESS_TARGET = /^\/dev\/(null|stdout|stderr)$/;
const USES: Record<string, Use[]> = { '<': ['content'], '<>': ['content', 'write'] };

export interface Redirected {
  /** One for each redirection that needs judging. */
  steps: Step[];
  /** Undefined unless the command certainly reads a pipe or a here-document. */
  stdin: Stream | undefined;
  /** Whether what it prints, and only that, still goes down the pipe. */
  keepsOutput: boolean;
}

type Findings = Partial<Pick<Step, 'concern' | 'accesses' | 'args'>>;

function judgeTarget(targets: Arg[], operator: string, { cwd }: Scope, listed: Access[]): Findings {
  const [target] = targets;
  if (target && /^\/dev\/(tcp|udp)\//.test(target.text)) {
    // bash itself opens a connection for these, just as netcat would.
    return { concern: 'It opens a network connection.', args: [{ ...target, text: 'nc' }] };
  }
  const isSure = targets.length === 1 && target?.known && (cwd !== undefined || target.text.startsWith('/'));
  const concern = isSure ? undefined : 'It redirects to a file that cannot be known in advance.';
  if (!target?.text) return { concern };
  if (operator.endsWith('&') && /^([0-2]|-)$/.test(target.text)) return { concern };
  if (operator.endsWith('&') && /^\d+-?$/.test(target.text))
    return { concern: 'It uses a file descriptor of its own.' };
  if (target.text === '/dev/null' || (operator !== '<' && HARMLESS_TARGET.test(target.text))) return { concern };
  try {
    // Even a guess at the file meets the deny rules and the protected paths.
    const files = targets.map(({ text }) => reach(cwd ?? '/', text));
    const uses = USES[operator] ?? ['write'];
    const change = /^&?>[|&]?$/.test(operator) ? 'replaces' : 'edits';
    const accesses = files.flatMap((file) =>
      uses.map((use): Access => ({
        ...file,
        use,
        span: target.span,
        byShell: true,
        ...(use === 'write' && { change, isGuess: !isSure }),
      })),
    );
    return { concern, accesses: [...listed, ...accesses] };
  } catch (error) {
    ignoreSystemError(error);
    return { concern: 'It redirects to a path that is not valid.' };
  }
}

export async function followRedirections(
  redirections: readonly Redirection[],
  scope: Scope,
  host: WordHost,
  piped: Stream | undefined,
): Promise<Redirected> {
  const result: Redirected = { steps: [], stdin: piped, keepsOutput: true };
  const opensFiles = redirections.some((one) => one.type === 'Redirect' && one.operator === '<');
  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : Number(!operator.startsWith('<'));
    let findings: Findings = {};
    if (redirection.type === 'Redirect') {
      const listed: Access[] = [];
      const targets = redirection.target ? await expandWord(redirection.target, scope, host, listed) : [];
      findings = judgeTarget(targets, operator, scope, listed);
      const [target] = targets;
      // Opening /dev/stdout anew would empty a file that `1<file` had opened for reading.
      if (number !== 0 && operator.startsWith('<')) findings.concern = 'It uses a file descriptor of its own.';
      if (opensFiles && target?.text === '0' && operator.endsWith('&'))
        findings.concern = 'It writes to its own input.';
      if (number === 0) result.stdin = target && !target.known ? { guess: target.text } : undefined;
      if (number !== 0 && !(number === 2 && target?.text === '/dev/null')) result.keepsOutput = false;
    } else {
      const { text, known } = await contentOf(redirection, scope, host);
      if (number === 0) result.stdin = { guess: text };
      else result.keepsOutput = false;
      if (!known) findings.concern = 'Its input holds something that cannot be known in advance.';
    }
    if (descriptor?.type === 'FileDescriptorVariable') findings.concern = 'It uses a file descriptor of its own.';
    if (findings.concern || findings.accesses) {
      const span = host.spanOf(redirection);
      const accesses = (findings.accesses ?? []).map((access) => ({ ...access, span }));
      result.steps.push({ span, cwd: scope.cwd, args: [], settings: [], ...findings, accesses });
    }
  }
  return result;
}

async function contentOf(redirection: Exclude<Redirection, { type: 'Redirect' }>, scope: Scope, host: WordHost) {
  if (redirection.type === 'HereString') {
    return redirection.target ? expandText(redirection.target, scope, host) : { text: '', known: false };
  }
  const { body, delimiter } = redirection;
  const { text, known } = body.parts
    ? await expandHereDocument(body.parts, scope, host)
    : { text: body.text, known: true };
  // A continued line can hide the delimiter, or make one.
  return { text, known: known && (delimiter?.quoted === true || !body.text.includes('\\\n')) };
}
