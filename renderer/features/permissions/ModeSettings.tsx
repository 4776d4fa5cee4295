import { useConfigStatus } from '#renderer/store/config.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Select } from '#renderer/ui/Select.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { MODE_LABELS } from '#shared/mode-labels.ts';
import { MODES } from '#shared/permissions.ts';

const OPTIONS = MODES.map((value) => ({ value, label: MODE_LABELS[value].title }));

export function ModeSettings() {
  const mode = useConfigStatus()?.defaultMode ?? 'ask';
  return (
    <SettingsSection title="Mode">
      <SettingsRow label="New chats start in" description={MODE_LABELS[mode].description}>
        <Select
          label="Default mode"
          value={mode}
          options={OPTIONS}
          onChange={(chosen) => void invoke('permissions.setDefaultMode', { mode: chosen }).catch(toastError)}
        />
      </SettingsRow>
    </SettingsSection>
  );
}
