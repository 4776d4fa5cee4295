import { Pencil, TriangleAlert } from 'lucide-react';
import { openSettings } from '#renderer/store/layout.ts';
import { useTargetProps } from '#renderer/store/settings-target.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { RemoveRowButton, SettingsRow } from '#renderer/ui/Settings.tsx';
import type { ConfigStatus, RuleEntry } from '#shared/config.ts';
import { visible } from '#shared/visible.ts';
import { fileLabel, homePath } from './wording.ts';

/** The words before the rule's own text, and that text. */
function phrase({ kind, tool, text, resolved }: RuleEntry, status: ConfigStatus): [string, string] {
  if (kind === 'command') return ['Run', text];
  if (kind === 'host') return ['Fetch from', text];
  if (kind === 'connect') return ['Connect to', text];
  if (kind === 'writable') return ['Sandboxed commands write to', text];
  if (kind === 'tool') return ['Every call of', tool];
  // The path `.` is put in words, since a lone dot is easy to miss.
  const path = /^[./]*\.\/?$/.test(text) && resolved ? homePath(resolved, status) : text;
  return [tool === '*' ? 'Any tool in' : `${tool} in`, path];
}

export const RuleWarning = ({ text }: { text: string }) => (
  <span className="rule-warning">
    <TriangleAlert size={12} />
    <span>
      Never matches. <CodeText text={text} />
    </span>
  </span>
);

interface RuleRowProps {
  rule: RuleEntry;
  status: ConfigStatus;
  onEdit: () => void;
  onRemove: () => void;
}

export function RuleRow({ rule, status, onEdit, onRemove }: RuleRowProps) {
  const row = useTargetProps(rule.id);
  const [lead, text] = phrase(rule, status);
  const label = (
    <>
      {visible(lead)}{' '}
      <code className="inline-code" title={rule.resolved}>
        {visible(text)}
      </code>
    </>
  );
  const description = (
    <>
      {rule.origin.scope === 'user' ? 'Your settings' : 'This project'} · {fileLabel(rule.origin.file, status)}
      {rule.effect === 'deny' &&
        rule.kind === 'path' &&
        rule.tool.startsWith('mcp_') &&
        ' · Covers the paths among the arguments, and not files that the server finds by itself'}
      {rule.warning && <RuleWarning text={rule.warning} />}
    </>
  );
  return (
    <SettingsRow label={label} description={description} {...row}>
      {rule.waitsForTrust ? (
        <Button size="small" onClick={() => openSettings('trust')}>
          Waits for trust
        </Button>
      ) : (
        rule.effect === 'allow' && status.problems.length > 0 && <Badge tone="warning">Paused</Badge>
      )}
      <IconButton icon={Pencil} label={`Edit: ${lead} ${text}`} onClick={onEdit} />
      <RemoveRowButton label={`Remove: ${lead} ${text}`} onRemove={onRemove} />
    </SettingsRow>
  );
}
