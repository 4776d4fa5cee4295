import { ShieldCheck, ShieldOff } from 'lucide-react';
import { openSettings } from '#renderer/store/layout.ts';
import { usePermissions } from '#renderer/store/permissions.ts';
import { StatusItem } from '#renderer/ui/StatusItem.tsx';

export function SandboxStatus() {
  const { value: sandbox } = usePermissions('permissions.sandbox');
  if (!sandbox) return null;
  const { available, detail } = sandbox;
  return (
    <StatusItem
      icon={available ? ShieldCheck : ShieldOff}
      tone={available ? 'neutral' : 'warning'}
      tooltip={
        available
          ? `Commands that run unasked are confined by ${detail}.`
          : `${detail} Lathe still asks as usual, but Sandboxed auto is unavailable.`
      }
      onClick={() => openSettings('sandbox')}
    >
      {available ? 'Sandbox on' : 'Sandbox off'}
    </StatusItem>
  );
}
