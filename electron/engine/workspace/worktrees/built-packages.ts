import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { readIfExists } from '../../files/read.ts';

const USUAL_OUTPUT = /^(dist|build|lib|out|esm?|cjs|types)$/;
const ENTRY_FIELDS = ['main', 'module', 'types', 'exports', 'bin'];

/** Whether an ignored folder is the build of a package in a monorepo, which the other packages import. */
export function isBuiltPackage(top: string, path: string): boolean {
  const name = basename(path);
  if (dirname(path) === '.' || !USUAL_OUTPUT.test(name)) return false;
  try {
    const text = readIfExists(join(top, dirname(path), 'package.json'))?.toString() ?? '{}';
    const manifest = z.looseObject({}).parse(JSON.parse(text.trim()));
    return new RegExp(`"(\\./)?${name}[/"]`).test(JSON.stringify(ENTRY_FIELDS.map((field) => manifest[field])));
  } catch {
    // Nothing can import a package whose manifest is broken.
    return false;
  }
}
