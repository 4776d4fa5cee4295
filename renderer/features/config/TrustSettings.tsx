export function TrustSettings() {
  return null;
}
