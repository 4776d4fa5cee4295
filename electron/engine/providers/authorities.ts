import { readFileSync } from 'node:fs';
import { messageOf } from '#shared/text.ts';
import type { Environment } from '../../base/context.ts';
import { ModelError } from '../agent/model.ts';

export const isUnknownAuthority = ({ code }: NodeJS.ErrnoException): boolean =>
  /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(code ?? '');

/** Node reads the variable only as it starts, and an app started from a dock learns of it later. */
function extraAuthorities({ NODE_EXTRA_CA_CERTS: file }: Environment): string[] {
  try {
    return file
      ? (readFileSync(file, 'utf8').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [])
      : [];
  } catch (error) {
    throw new ModelError('config', `The file in NODE_EXTRA_CA_CERTS cannot be read: ${messageOf(error)}`);
  }
}

/** A company's proxy signs with an authority that the system trusts. Those are slow to read, so only a failure does. */
export function trustUsersAuthorities(environment: Environment): void {
  const { getCACertificates, setDefaultCACertificates } = process.getBuiltinModule('node:tls');
  setDefaultCACertificates([...getCACertificates(), ...getCACertificates('system'), ...extraAuthorities(environment)]);
}
