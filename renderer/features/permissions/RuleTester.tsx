export function RuleTester() {
  return null;
}
