import { ChevronDown, FilePen, Hand, ListTree, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { useChats } from '#renderer/store/chats.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { MODE_LABELS } from '#shared/mode-labels.ts';
import { MODES, type SandboxState } from '#shared/permissions.ts';
import { chooseMode, useMode } from './mode-choice.ts';

const ICONS = { ask: Hand, plan: ListTree, 'accept-edits': FilePen, 'sandboxed-auto': ShieldCheck };

export function ModePicker() {
  const current = useMode();
  const isWaiting = useChats((chats) => chats.current?.status.activity === 'waiting');
  const [sandbox, setSandbox] = useState<SandboxState>();
  const { title } = MODE_LABELS[current];
  const trigger = (
    <Button
      variant="ghost"
      size="small"
      icon={ICONS[current]}
      className="mode-button"
      data-mode={current}
      shortcut={isWaiting ? undefined : 'Shift+Tab'}
      aria-label={`Mode: ${title}`}
    >
      <span className="truncate">{title}</span>
      <ChevronDown size={12} />
    </Button>
  );
  return (
    <Menu
      trigger={trigger}
      side="top"
      onOpenChange={(open) => open && void invoke('permissions.sandbox').then(setSandbox, toastError)}
    >
      {MODES.map((mode) => {
        const label = MODE_LABELS[mode];
        const disabled = mode === 'sandboxed-auto' && !sandbox?.available;
        return (
          <MenuItem
            key={mode}
            icon={ICONS[mode]}
            description={disabled && sandbox ? `Unavailable. ${sandbox.detail}` : label.description}
            checked={mode === current}
            disabled={disabled}
            onSelect={() => chooseMode(mode)}
          >
            {label.title}
          </MenuItem>
        );
      })}
    </Menu>
  );
}
