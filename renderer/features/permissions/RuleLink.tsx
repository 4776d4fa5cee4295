import type { SettingsPage } from '#renderer/store/layout.ts';
import { showSetting, BANS_TARGET } from '#renderer/store/settings-target.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { isGrantId, type Verdict } from '#shared/permissions.ts';

function destination({ basis, ruleId }: Verdict, tool: string): [label: string, SettingsPage, id: string] | undefined {
  if (ruleId) return [isGrantId(ruleId) ? 'Show grant' : 'Show rule', 'permissions', ruleId];
  if (basis === 'ban') return ['Show bans', 'permissions', BANS_TARGET];
  if (basis === 'disabled') return ['Show tool', 'tools', tool.toLowerCase()];
  return undefined;
}

/** Leads to the setting behind a verdict, where there is one. */
export function RuleLink({ verdict, tool }: { verdict: Verdict; tool: string }) {
  const found = destination(verdict, tool);
  if (!found) return null;
  const [label, page, id] = found;
  return (
    <Button size="small" onClick={() => showSetting(page, id)}>
      {label}
    </Button>
  );
}
