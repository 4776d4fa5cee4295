import type { ChildProcess } from 'node:child_process';
import { sendSignal } from '../../../base/send-signal.ts';
import type { Attach } from './wire.ts';

/** For a child that leads a process group. It ends with its caller, on a signal that lets git remove its lock files. */
export function attachGroup(child: ChildProcess, attach: Attach, signal: AbortSignal): Promise<number> {
  const stop = () => child.pid && sendSignal(-child.pid, 'SIGTERM');
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  return attach(child).finally(() => signal.removeEventListener('abort', stop));
}
