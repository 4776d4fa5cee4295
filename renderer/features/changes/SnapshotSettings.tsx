export function SnapshotSettings() {
  return null;
}
