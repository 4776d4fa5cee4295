export function ConfigNotice() {
  return null;
}
