import { readFileSync } from 'node:fs';
import { probe } from '../../../base/system-errors.ts';

const NOTE =
  'The sandbox refused a direct connection to a numeric address. Use a client that honours HTTPS_PROXY, or ask with outside_sandbox.';

/**
 * A connection straight to an address finds no route, and never reaches Lathe. The kernel counts those, but keeps
 * neither the address nor the process. IPv6 is left out: browsers try it whenever they start.
 */
export class Unrouted {
  readonly #pid: number;
  #told = 0;

  /** `pid` is a process in the chat's network. */
  constructor(pid: number) {
    this.#pid = pid;
  }

  /** Says so if there has been one since the last call. */
  takeNote(): string | undefined {
    const report = probe(() => readFileSync(`/proc/${this.#pid}/net/snmp`, 'latin1')) ?? '';
    const [names = [], values = []] = report.split('\n', 2).map((line) => line.split(' '));
    const count = Number(values[names.indexOf('OutNoRoutes')] ?? 0);
    if (count <= this.#told) return undefined;
    this.#told = count;
    return NOTE;
  }
}
