import { GitBranch } from 'lucide-react';
import { UsageStatus } from '../features/chat/UsageStatus.tsx';
import { McpStatus } from '../features/mcp/McpStatus.tsx';
import { SandboxStatus } from '../features/permissions/SandboxStatus.tsx';
import { LspStatus } from '../features/problems/LspStatus.tsx';
import { useApp } from '../store/app.ts';
import { StatusItem } from '../ui/StatusItem.tsx';

export function StatusBar() {
  const branch = useApp((app) => app.branch);
  return (
    <footer className="status-bar">
      {branch && (
        <StatusItem icon={GitBranch} tooltip={`Git branch: ${branch}`} className="status-branch">
          <span className="truncate">{branch}</span>
        </StatusItem>
      )}
      <SandboxStatus />
      <LspStatus />
      <McpStatus />
      <span className="spacer" />
      <UsageStatus />
    </footer>
  );
}
