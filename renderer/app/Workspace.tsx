import { useEffect } from 'react';
import { Sidebar } from '../features/sidebar/Sidebar.tsx';
import { COMPOSER_ID } from '../store/drafts.ts';
import { useLayout } from '../store/layout.ts';
import { connectShell } from '../store/shell.ts';
import { lazyPart } from '../ui/lazy.tsx';
import { ChatPane } from './ChatPane.tsx';
import { Pane } from './Pane.tsx';
import { SidePanel } from './SidePanel.tsx';
import { StatusBar } from './StatusBar.tsx';

const Settings = lazyPart(async () => (await import('./Settings.tsx')).Settings);
const Palette = lazyPart(async () => (await import('../features/palette/Palette.tsx')).Palette);

export function Workspace() {
  const narrow = useLayout((layout) => layout.narrow);
  const sidebarOpen = useLayout((layout) => layout.sidebarOpen);
  const panelOpen = useLayout((layout) => layout.panelOpen);
  const settingsOpen = useLayout((layout) => Boolean(layout.settingsPage));
  const paletteOpen = useLayout((layout) => layout.paletteOpen);
  const isUnderPane = narrow && (sidebarOpen || panelOpen);
  useEffect(() => connectShell(), []);
  // The focus would be lost with a pane that closes, or with the chat that a pane covers.
  useEffect(() => {
    if (!document.activeElement?.matches('body, [inert] *')) return;
    document
      .querySelector<HTMLElement>(isUnderPane ? '.project-button, .side-bar [aria-selected=true]' : `#${COMPOSER_ID}`)
      ?.focus();
  }, [isUnderPane, sidebarOpen, panelOpen]);
  // The palette is loaded ahead of time, or the keys typed right after its shortcut would be lost.
  useEffect(() => void requestIdleCallback(() => void Palette.preload()), []);
  return (
    <div className="workspace">
      <div className="panes" data-narrow={narrow}>
        {sidebarOpen && (
          <Pane side="left" label="Sidebar" width="sidebarWidth">
            <Sidebar />
          </Pane>
        )}
        <main className="chat-pane" inert={isUnderPane}>
          <ChatPane isCovered={isUnderPane || settingsOpen} />
        </main>
        {panelOpen && (
          <Pane side="right" label="Side panel" width="panelWidth">
            <SidePanel />
          </Pane>
        )}
      </div>
      <StatusBar />
      {settingsOpen && <Settings />}
      {paletteOpen && <Palette />}
    </div>
  );
}
