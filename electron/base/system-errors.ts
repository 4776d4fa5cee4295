export const errorCode = (error: unknown): unknown => (error as NodeJS.ErrnoException | undefined)?.code;

/** Text that can name no file, or a loop of links. */
export class InvalidPath extends Error {}

/** The operating system said no, as to a path that is missing or forbidden. A bug in Lathe is never one of these. */
export const isSystemError = (error: unknown): boolean =>
  error instanceof InvalidPath ||
  (error instanceof Error && 'syscall' in error) ||
  // Node's answer to a NUL in a path.
  errorCode(error) === 'ERR_INVALID_ARG_VALUE';

/** For `.catch()`, when looking at a file or process that may be gone or out of reach. Any other error is thrown on. */
export function ignoreSystemError(error: unknown): undefined {
  if (!isSystemError(error)) throw error;
}

/** The result of such a look, or nothing if the system said no. */
export function probe<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch (error) {
    return ignoreSystemError(error);
  }
}
