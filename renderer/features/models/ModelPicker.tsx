import type { ModelChoice } from '#shared/model.ts';

export function ModelPicker(_: { value?: ModelChoice; onChange: (choice: ModelChoice) => void }) {
  return null;
}
