import { createHash } from 'node:crypto';

const MAX_LENGTH = 64;

/** A name within every provider's rules. The hash keeps it distinct, whichever other names exist. */
export function legalName(wanted: string, identity = wanted): string {
  const hash = createHash('sha256').update(identity).digest('hex').slice(0, 8);
  return `${wanted.replace(/[^\w-]/g, '_').slice(0, MAX_LENGTH - hash.length - 1)}_${hash}`;
}

/** Depends on the configured names alone, never on what other servers offer or on which connects first. */
export function fullToolName(server: string, tool: string, configuredServers: string[]): string {
  const plain = `mcp_${server}_${tool}`;
  // The server "a" with the tool "b_c" gives way to a server "a_b".
  const isClaimed = configuredServers.some(
    (other) => other.length > server.length && plain.startsWith(`mcp_${other}_`),
  );
  const isLegal = plain.length <= MAX_LENGTH && /^[\w-]+$/.test(plain);
  return isLegal && !isClaimed ? plain : legalName(plain, JSON.stringify([server, tool]));
}
