import { NETWORK_TOOL } from '#shared/permissions.ts';
import type { Environment } from '../../base/context.ts';
import { isRegistry } from '../sandbox/network/registries.ts';
import type { Gate } from './gate.ts';

const MAX_HOSTS = 20;

/** The hosts that the sandbox refused lately and that a new chat would still ask about, as a rule would name them. */
export async function refusedHosts(gate: Gate, env: Environment): Promise<string[]> {
  const refused = gate.activity
    .list()
    .filter(({ tool, answer }) => tool === NETWORK_TOOL && answer && answer !== 'allowed');
  const hosts = new Set<string>();
  for (const address of [...new Set(refused.map(({ title }) => title))].slice(0, MAX_HOSTS)) {
    const colon = address.lastIndexOf(':');
    const destination = { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
    const effect = { kind: 'connect', ...destination, isRegistry: await isRegistry(destination, env) } as const;
    const { outcome } = await gate.judge({ tool: NETWORK_TOOL, effects: [effect] }, { chatId: 'trial', mode: 'ask' });
    if (outcome === 'ask') hosts.add(destination.host === 'localhost' ? address : destination.host);
  }
  return [...hosts];
}
