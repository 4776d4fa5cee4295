import { PanelRight } from 'lucide-react';
import type { ComponentType } from 'react';
import { useChats } from '../store/chats.ts';
import { runCommand } from '../store/commands.ts';
import { openTab, type SideTab, useLayout } from '../store/layout.ts';
import { useWorktreeRoot } from '../store/worktrees.ts';
import { Badge, Dot } from '../ui/Badge.tsx';
import { CommandButton } from '../ui/CommandButton.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { lazyPart } from '../ui/lazy.tsx';
import { Tabs } from '../ui/Tabs.tsx';

const tab = (label: string, load: () => Promise<ComponentType>) => ({
  label,
  Content: lazyPart(load, () => <Loading />),
});

const TABS: Record<SideTab, ReturnType<typeof tab>> = {
  review: tab('Review', async () => (await import('../features/review/ReviewTab.tsx')).ReviewTab),
  changes: tab('Changes', async () => (await import('../features/changes/ChangesTab.tsx')).ChangesTab),
  terminal: tab('Terminal', async () => (await import('../features/terminal/TerminalTab.tsx')).TerminalTab),
  problems: tab('Problems', async () => (await import('../features/problems/ProblemsTab.tsx')).ProblemsTab),
  files: tab('Files', async () => {
    const [{ FilesTab }, { Markdown }] = await Promise.all([
      import('../features/files/FilesTab.tsx'),
      import('../features/chat/Markdown.tsx'),
    ]);
    return () => <FilesTab Markdown={Markdown} />;
  }),
};

/** In a narrow window the panel covers the pending question, so this button leads to it. */
function CoveredQuestion() {
  const narrow = useLayout((layout) => layout.narrow);
  const isWaiting = useChats((chats) => chats.current?.status.activity === 'waiting');
  if (!narrow || !isWaiting) return null;
  return (
    <button type="button" className="covered-question" onClick={() => runCommand('focus-approval')}>
      <Dot tone="warning" />
      <span className="spacer">Waiting for you</span>
      Go to the question
    </button>
  );
}

export function SidePanel() {
  const current = useLayout((layout) => layout.tab);
  const root = useWorktreeRoot();
  const badges = useLayout((layout) => layout.badges);
  const tabs = (Object.keys(TABS) as SideTab[]).map((value) => {
    const badge = badges[value];
    return {
      value,
      label: TABS[value].label,
      badge: badge?.count ? <Badge tone={badge.tone}>{badge.count}</Badge> : null,
    };
  });
  const { label, Content } = TABS[current];
  return (
    <>
      <div className="pane-bar side-bar">
        <Tabs label="Side panel" value={current} tabs={tabs} onChange={openTab} />
        <CommandButton command="toggle-panel" icon={PanelRight} run={runCommand} />
      </div>
      <div className="side-content" role="tabpanel" aria-label={label}>
        <Content key={root} />
      </div>
      <CoveredQuestion />
    </>
  );
}
