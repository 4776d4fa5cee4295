import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { Popover } from '#renderer/ui/Popover.tsx';
import type { ModelChoice } from '#shared/model.ts';
import type { ProviderSummary } from '#shared/providers.ts';
import { ModelMenu } from './ModelMenu.tsx';

interface ModelButtonProps {
  /** Starts the accessible name. */
  label: string;
  providers: ProviderSummary[];
  choice?: ModelChoice;
  onChange: (choice: ModelChoice) => void;
  /** In the composer it is quiet, and opens upwards. */
  inComposer?: boolean;
}

export function ModelButton({ label, inComposer, ...menu }: ModelButtonProps) {
  const { providers, choice } = menu;
  const [open, setOpen] = useState(false);
  const models = providers.find(({ id }) => id === choice?.provider)?.models;
  const name = models?.find(({ id }) => id === choice?.model)?.name ?? choice?.model ?? 'None';
  const trigger = (
    <Button
      variant={inComposer ? 'ghost' : 'secondary'}
      size={inComposer ? 'small' : 'medium'}
      className="model-button"
      aria-label={`${label}: ${name} ${choice?.effort ?? ''}`.trim()}
    >
      <span className="truncate">{name}</span>
      {choice?.effort && <span className="faint">{choice.effort}</span>}
      <ChevronDown />
    </Button>
  );
  return (
    <Popover
      trigger={trigger}
      label="Choose a model"
      side={inComposer ? 'top' : 'bottom'}
      align={inComposer ? 'start' : 'end'}
      className="model-menu"
      open={open}
      onOpenChange={setOpen}
    >
      <ModelMenu {...menu} onClose={() => setOpen(false)} />
    </Popover>
  );
}
