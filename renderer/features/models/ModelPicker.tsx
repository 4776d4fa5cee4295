import { useModelStatus } from '#renderer/store/models.ts';
import type { ModelChoice } from '#shared/model.ts';
import { ModelButton } from './ModelButton.tsx';

/** Without a `value`, the chat follows the default model. */
export function ModelPicker({ value, onChange }: { value?: ModelChoice; onChange: (choice: ModelChoice) => void }) {
  const status = useModelStatus();
  const choice = value ?? status?.large;
  if (!status || !choice) return null;
  return <ModelButton label="Model" providers={status.providers} choice={choice} onChange={onChange} inComposer />;
}
