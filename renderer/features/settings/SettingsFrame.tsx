import {
  Box,
  Blocks,
  Cpu,
  FolderGit2,
  History,
  KeyRound,
  type LucideIcon,
  Palette,
  ScrollText,
  ShieldCheck,
  Webhook,
  Wrench,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { closeSettings, openSettings, SETTINGS_PAGES, type SettingsPage, useLayout } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Modal } from '#renderer/ui/Dialog.tsx';
import { ErrorBoundary } from '#renderer/ui/ErrorBoundary.tsx';
import { Tabs } from '#renderer/ui/Tabs.tsx';
import './settings.css';

const ICONS: Record<SettingsPage, LucideIcon> = {
  models: Cpu,
  permissions: ShieldCheck,
  activity: ScrollText,
  tools: Wrench,
  mcp: Blocks,
  setup: Webhook,
  trust: KeyRound,
  snapshots: History,
  sandbox: Box,
  worktrees: FolderGit2,
  appearance: Palette,
};

const TABS = (Object.keys(SETTINGS_PAGES) as SettingsPage[]).map((value) => {
  const Icon = ICONS[value];
  const label = (
    <>
      <Icon />
      <span>{SETTINGS_PAGES[value]}</span>
    </>
  );
  return { value, label };
});

export function SettingsFrame({ pages, footer }: { pages: Record<SettingsPage, ReactNode>; footer: ReactNode }) {
  const page = useLayout((layout) => layout.settingsPage);
  if (!page) return null;
  return (
    <Modal title="Settings" className="settings" onClose={closeSettings}>
      <div className="settings-nav">
        <p>Settings</p>
        <Tabs label="Settings pages" variant="vertical" value={page} tabs={TABS} onChange={openSettings} />
        {footer}
      </div>
      <div className="settings-main">
        <h2>{SETTINGS_PAGES[page]}</h2>
        <div key={page} className="settings-page" role="tabpanel" aria-label={SETTINGS_PAGES[page]}>
          <ErrorBoundary>{pages[page]}</ErrorBoundary>
        </div>
      </div>
      <Button variant="ghost" icon={X} aria-label="Close" className="icon-button modal-close" onClick={closeSettings} />
    </Modal>
  );
}
