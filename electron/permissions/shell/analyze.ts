import type { Environment } from '../../platform/context.ts';
import type { Step } from '../steps.ts';

export function analyzeCommand(
  command: string,
  cwd: string,
  _surroundings: { root: string; readable: string[]; env: Environment },
): Promise<Step[]> {
  const span = { start: 0, end: command.length };
  return Promise.resolve([{ span, cwd, args: [], settings: [], accesses: [], concern: 'It runs a command.' }]);
}
