import { Field } from '#renderer/ui/Field.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import type { Scope } from '#shared/config.ts';

const SCOPES = [
  { value: 'user', label: 'All my projects' },
  { value: 'project', label: 'This project' },
] as const;

const COMMIT_WARNING = "The project's `crush.json` may be committed. Write `$NAME` in place of a key.";

export const ScopeField = ({ scope, onChange }: { scope: Scope; onChange: (scope: Scope) => void }) => (
  <Field label="Use in" hint={scope === 'project' ? COMMIT_WARNING : undefined}>
    <Select label="Use in" value={scope} options={SCOPES} onChange={onChange} />
  </Field>
);
