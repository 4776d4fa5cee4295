export function CommandTerminal(_: { shellId: string }) {
  return null;
}
