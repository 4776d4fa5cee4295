import { SnapshotSettings } from '../features/changes/SnapshotSettings.tsx';
import { OpenSettingsFile } from '../features/config/OpenSettingsFile.tsx';
import { RuleSettings } from '../features/config/RuleSettings.tsx';
import { SandboxSettings } from '../features/config/SandboxSettings.tsx';
import { SetupSettings } from '../features/config/SetupSettings.tsx';
import { ToolSettings } from '../features/config/ToolSettings.tsx';
import { TrustSettings } from '../features/config/TrustSettings.tsx';
import { McpSettings } from '../features/mcp/McpSettings.tsx';
import { ModelSettings } from '../features/models/ModelSettings.tsx';
import { ActivitySettings } from '../features/permissions/ActivitySettings.tsx';
import { BanSettings } from '../features/permissions/BanSettings.tsx';
import { GrantSettings } from '../features/permissions/GrantSettings.tsx';
import { ModeSettings } from '../features/permissions/ModeSettings.tsx';
import { RuleTester } from '../features/permissions/RuleTester.tsx';
import { AppearanceSettings } from '../features/settings/AppearanceSettings.tsx';
import { SettingsFrame } from '../features/settings/SettingsFrame.tsx';
import { WorktreeSettings } from '../features/worktrees/WorktreeSettings.tsx';

const PAGES = {
  models: <ModelSettings />,
  permissions: (
    <>
      <ModeSettings />
      <RuleSettings />
      <GrantSettings />
      <RuleTester />
      <BanSettings />
    </>
  ),
  sandbox: <SandboxSettings />,
  activity: <ActivitySettings />,
  tools: <ToolSettings />,
  mcp: <McpSettings />,
  setup: <SetupSettings />,
  trust: <TrustSettings />,
  snapshots: <SnapshotSettings />,
  worktrees: <WorktreeSettings />,
  appearance: <AppearanceSettings />,
};

export const Settings = () => <SettingsFrame pages={PAGES} footer={<OpenSettingsFile />} />;
