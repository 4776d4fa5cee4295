export function ActivitySettings() {
  return null;
}
