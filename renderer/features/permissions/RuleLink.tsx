import { showRule } from '#renderer/store/config.ts';
import { openSettings } from '#renderer/store/layout.ts';
import { useSought } from '#renderer/store/permissions.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { isGrantId, type Verdict } from '#shared/permissions.ts';
import { SOUGHT_BANS } from './sought.ts';

function seek(id: string): void {
  useSought.setState({ id });
  openSettings('permissions');
}

function destination({ basis, ruleId }: Verdict): [label: string, go: () => void] | undefined {
  if (ruleId) return isGrantId(ruleId) ? ['Show grant', () => seek(ruleId)] : ['Show rule', () => showRule(ruleId)];
  if (basis === 'ban') return ['Show bans', () => seek(SOUGHT_BANS)];
  if (basis === 'disabled') return ['Show tools', () => openSettings('tools')];
  return undefined;
}

/** Leads to the setting behind a verdict, where there is one. */
export function RuleLink({ verdict }: { verdict: Verdict }) {
  const [label, go] = destination(verdict) ?? [];
  if (!label) return null;
  return (
    <Button size="small" onClick={go}>
      {label}
    </Button>
  );
}
