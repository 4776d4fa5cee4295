export function GrantSettings() {
  return null;
}
