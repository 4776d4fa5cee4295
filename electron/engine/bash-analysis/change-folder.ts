import { accessSync, constants } from 'node:fs';
import { resolve } from 'node:path';
import { isFolder } from '../../base/paths.ts';
import { ignoreSystemError, probe } from '../../base/system-errors.ts';
import { locate } from './programs/call.ts';
import { type Flow, type Scope, withVariable } from './scope.ts';
import type { Arg } from './steps.ts';

function canEnter(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFolder(path);
  } catch (error) {
    ignoreSystemError(error);
    return false;
  }
}

function destination([program, ...args]: Arg[], scope: Scope): string | undefined {
  const operands = args[0]?.text === '--' ? args.slice(1) : args;
  const [operand] = operands;
  if (program?.text === 'popd' || operands.length > 1 || operand?.loose) return undefined;
  const named = program?.text === 'cd' && (!operand || (operand.known && operand.text === '-'));
  const target = named ? scope.variables.get(operand ? 'OLDPWD' : 'HOME') : operand;
  if (!target?.known || /^[-+]/.test(target.text)) return undefined;
  const from = target.text.startsWith('/') ? '/' : scope.cwd;
  if (from === undefined) return undefined;
  // bash drops `link/..` as text first, and only then tries the path as the OS reads it.
  const logical = resolve(from, target.text);
  return probe(() => (locate(from, target.text) === locate('/', logical) ? logical : undefined));
}

/** Follows `cd`, `pushd` or `popd`. `folder` is undefined when the place cannot be told. */
export function changeFolder(args: Arg[], scope: Scope): { folder: string | undefined; flow: Flow } {
  const folder = destination(args, scope);
  const spelled = (path: string | undefined) => ({ text: path ?? '', known: path !== undefined });
  const moved = withVariable(
    withVariable({ ...scope, cwd: folder }, 'OLDPWD', spelled(scope.cwd)),
    'PWD',
    spelled(folder),
  );
  // `missing/..` fails although the place that it spells exists.
  const isSure = folder !== undefined && canEnter(folder) && !args.some(({ text }) => /[^./][^/]*\/+\.\./.test(text));
  return { folder, flow: { ok: [moved], failed: isSure ? [] : [scope] } };
}
