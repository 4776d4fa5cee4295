import { messageOf } from '#shared/text.ts';
import { logError } from '../../base/log.ts';
import { InvalidPath } from '../../base/system-errors.ts';
import { Misread } from './old-bash.ts';
import type { Surroundings } from './programs/call.ts';
import type { Value } from './scope.ts';
import type { Step } from './steps.ts';
import { TooComplex, Walker } from './walker.ts';

const MAX_COMMAND_LENGTH = 200_000;

/** Variables that hold no secret. Any other has no known value. */
const PUBLIC_VARIABLES = ['HOME', 'PATH', 'USER', 'SHELL', 'LANG', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'];

const isStackOverflow = (error: unknown) => error instanceof RangeError && error.message.includes('call stack');

/** Every simple command that a shell text could run. Undefined when it is too long or too deeply nested to tell. */
export async function analyzeCommand(
  command: string,
  cwd: string,
  surroundings: Surroundings,
): Promise<Step[] | undefined> {
  if (command.length > MAX_COMMAND_LENGTH) return undefined;
  const variables = new Map<string, Value>([['PWD', { text: cwd, known: true }]]);
  for (const name of ['0', 'BASH']) variables.set(name, { text: 'bash', known: false });
  for (const [name, text] of Object.entries(surroundings.env)) {
    if (PUBLIC_VARIABLES.includes(name)) variables.set(name, { text, known: true });
    // Its name stands in for it, so that `$DOCKER service` is not read as `service`.
    else if (text && !variables.has(name)) variables.set(name, { text: `$${name}`, known: false });
  }
  const scope = { cwd, variables };
  const steps: Step[] = [];
  try {
    await new Walker({ surroundings, steps, visits: 0, functions: new Map(), jumps: [], latest: scope }).walkSource(
      command,
      scope,
    );
    return steps;
  } catch (error) {
    // Part of the text is unread, so not even the bans are checked, and it must not run.
    if (error instanceof TooComplex || isStackOverflow(error)) return undefined;
    if (error instanceof InvalidPath || error instanceof Misread)
      throw new Error(`The command was not run. ${error.message}`, { cause: error });
    logError('Analysing a command', error);
    throw new Error(`The command was not run, since a fault in Lathe kept it from being checked: ${messageOf(error)}`, {
      cause: error,
    });
  }
}
