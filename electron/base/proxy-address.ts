import type { Environment } from './context.ts';

/** The proxy that the variables name, as curl reads them, or '' for none. */
export function proxyIn(environment: Environment, wanted: string): string {
  const name = [wanted, wanted.toUpperCase(), 'all_proxy', 'ALL_PROXY'].find((key) => environment[key]?.trim());
  if (!name) return '';
  const value = environment[name]?.trim() ?? '';
  const address = value.includes('://') ? value : `http://${value}`;
  // The value stays out of the message, since it may hold a password.
  if (!URL.canParse(address)) throw new Error(`${name} is not the address of a proxy.`);
  return address;
}
