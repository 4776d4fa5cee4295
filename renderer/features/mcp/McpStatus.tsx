export function McpStatus() {
  return null;
}
