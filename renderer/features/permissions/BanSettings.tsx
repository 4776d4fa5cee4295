export function BanSettings() {
  return null;
}
