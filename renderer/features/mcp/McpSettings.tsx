export function McpSettings() {
  return null;
}
