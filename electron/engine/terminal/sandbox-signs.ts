// What a command prints when the sandbox stops it.
const CUT_OFF =
  /read-only file system|network is (unreachable|down)|could(n't| not) resolve (host|address|proxy)|name resolution|name or service not known|nodename nor servname|\b(EROFS|ENETUNREACH|EAI_AGAIN|ENOTFOUND)\b/i;
const REFUSED = /operation not permitted|permission denied|device or resource busy|\b(EPERM|EACCES|EBUSY)\b/i;

/** `weak` signs are common in the output of commands that went well, such as the names of tests. */
export function sandboxSignIn(output: string): 'strong' | 'weak' | undefined {
  if (CUT_OFF.test(output)) return 'strong';
  return REFUSED.test(output) ? 'weak' : undefined;
}
