export function ToolSettings() {
  return null;
}
