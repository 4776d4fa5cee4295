export function LspStatus() {
  return null;
}
