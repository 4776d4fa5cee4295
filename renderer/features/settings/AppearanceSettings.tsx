import { setAppearance, useApp } from '#renderer/store/app.ts';
import { Kbd } from '#renderer/ui/Kbd.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { ZOOM_STEPS } from '#shared/appearance.ts';
import { COMMANDS } from '#shared/commands.ts';

const THEME_OPTIONS = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;
const ZOOM_OPTIONS = ZOOM_STEPS.map((zoom) => ({ value: String(zoom), label: `${zoom}%` }));

export function AppearanceSettings() {
  const { theme, zoom } = useApp((app) => app.appearance);
  return (
    <>
      <SettingsSection title="Display" description="These apply to every window.">
        <SettingsRow label="Theme" description="Diffs and terminals follow it.">
          <Select
            label="Theme"
            value={theme}
            options={THEME_OPTIONS}
            onChange={(next) => setAppearance({ theme: next })}
          />
        </SettingsRow>
        <SettingsRow label="Zoom" description="The size of all text and controls.">
          <Select
            label="Zoom"
            value={String(zoom)}
            options={ZOOM_OPTIONS}
            onChange={(next) => setAppearance({ zoom: Number(next) })}
          />
        </SettingsRow>
      </SettingsSection>
      <SettingsSection title="Keyboard shortcuts">
        <dl className="shortcut-list">
          {Object.values(COMMANDS).map(
            ({ title, shortcut }) =>
              shortcut && (
                <div key={title}>
                  <dt>{title}</dt>
                  <dd>
                    <Kbd keys={shortcut} />
                  </dd>
                </div>
              ),
          )}
        </dl>
      </SettingsSection>
    </>
  );
}
