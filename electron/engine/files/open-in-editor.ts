import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, join } from 'node:path';
import type { Environment } from '../../base/context.ts';
import { withoutTerminals } from '../../base/descriptors.ts';
import { firstInstalled } from '../../base/find-program.ts';
import { programFolders } from '../../base/paths.ts';

/** Editors with a window of their own, in the order in which they are tried. */
const EDITORS = 'code cursor zed zeditor codium subl idea kate gnome-text-editor gedit mousepad gvim mvim'.split(' ');

/**
 * The command that opens a file as text. Never the system's handler for the file's type, which runs scripts,
 * and never a program from the project.
 */
export function editorCommand(root: string, env: Environment): string[] | undefined {
  if (process.platform === 'win32') return [join(env.SystemRoot ?? 'C:\\Windows', 'notepad.exe')];
  const folders = programFolders(root, env.PATH);
  const named = [env.VISUAL, env.EDITOR].map((command = '') => basename(command.split(' -')[0]!));
  const program = firstInstalled([...named.filter((name) => EDITORS.includes(name)), ...EDITORS], folders, root);
  if (program) return [program];
  return process.platform === 'darwin' ? ['/usr/bin/open', '-t'] : undefined;
}

/** False when no editor is installed. */
export async function openInEditor(root: string, path: string, env: Environment): Promise<boolean> {
  const [program, ...args] = editorCommand(root, env) ?? [];
  if (!program) return false;
  const child = spawn(program, [...args, path], {
    env,
    detached: true,
    stdio: withoutTerminals('ignore', 'ignore', 'ignore'),
  });
  child.unref();
  await once(child, 'spawn');
  return true;
}
