import { BranchStatus } from '../features/changes/BranchStatus.tsx';
import { UsageStatus } from '../features/chat/UsageStatus.tsx';
import { McpStatus } from '../features/mcp/McpStatus.tsx';
import { SandboxStatus } from '../features/permissions/SandboxStatus.tsx';
import { LspStatus } from '../features/problems/LspStatus.tsx';

export function StatusBar() {
  return (
    <footer className="status-bar">
      <BranchStatus />
      <SandboxStatus />
      <LspStatus />
      <McpStatus />
      <span className="spacer" />
      <UsageStatus />
    </footer>
  );
}
