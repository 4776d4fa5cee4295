import { Plug } from 'lucide-react';
import { openSettings } from '#renderer/store/layout.ts';
import { useMcpServers } from '#renderer/store/mcp.ts';
import { StatusItem } from '#renderer/ui/StatusItem.tsx';
import { describeState } from './describe.ts';

export function McpStatus() {
  const servers = useMcpServers()?.filter(({ state }) => state !== 'disabled') ?? [];
  if (servers.length === 0) return null;
  const tones = servers.map((server) => describeState(server).tone);
  const connected = servers.filter(({ state }) => state === 'connected').length;
  return (
    <StatusItem
      icon={Plug}
      tone={(['danger', 'warning'] as const).find((tone) => tones.includes(tone))}
      tooltip={servers.map((server) => `${server.name}: ${describeState(server).text}`).join('\n')}
      onClick={() => openSettings('mcp')}
    >
      MCP {connected < servers.length ? `${connected} of ${servers.length}` : connected}
    </StatusItem>
  );
}
