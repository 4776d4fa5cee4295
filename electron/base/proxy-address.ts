import type { Environment } from './context.ts';

/** A variable about the network is wrong, so trying again will not help. */
export class NetworkSettingError extends Error {}

/** The proxy that the variables name, as curl reads them, or '' for none. */
export function proxyIn(environment: Environment, wanted: string): string {
  const name = [wanted, wanted.toUpperCase(), 'all_proxy', 'ALL_PROXY'].find((key) => environment[key]?.trim());
  if (!name) return '';
  const value = environment[name]?.trim() ?? '';
  // With either spelling of SOCKS5, the proxy looks up the host's name.
  const address = value.includes('://') ? value.replace(/^socks(5h)?:/, 'socks5:') : `http://${value}`;
  if (/^(https?|socks5):$/.test(URL.parse(address)?.protocol ?? '')) return address;
  // The value stays out of the message, since it may hold a password.
  throw new NetworkSettingError(`${name} is not the address of an HTTP or SOCKS5 proxy.`);
}
