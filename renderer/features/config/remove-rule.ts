import { useConfig } from '#renderer/store/config.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toast, toastError } from '#renderer/store/layout.ts';
import { clearSettingsTarget } from '#renderer/store/settings-target.ts';
import type { RuleEntry } from '#shared/config.ts';

async function remove(rule: RuleEntry): Promise<void> {
  await invoke('config.removeRule', { id: rule.id });
  const run = () => void invoke('config.saveRule', { draft: rule, scope: rule.origin.scope }).catch(toastError);
  // Saving a rule trusts it, and puts it in the scope's usual file.
  const canUndo = !rule.waitsForTrust && useConfig.getState().status?.files[rule.origin.scope] === rule.origin.file;
  toast(`Removed the rule for \`${rule.text || rule.tool}\`.`, {
    action: canUndo ? { label: 'Undo', run } : undefined,
  });
}

export function removeRule(rule: RuleEntry): void {
  clearSettingsTarget();
  remove(rule).catch(toastError);
}
