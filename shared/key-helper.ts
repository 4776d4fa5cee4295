// Between the command line and the copy of the app that it starts to reach the system's key store.

export const KEY_HELPER_FLAG = '--key-helper';

export type KeyRequest = { action: 'encrypt' | 'decrypt'; value: string } | { action: 'isProtected' };

export interface KeyAnswer {
  result?: string | boolean;
  error?: string;
}
