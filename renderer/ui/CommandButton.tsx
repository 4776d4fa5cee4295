import type { LucideIcon } from 'lucide-react';
import { type Command, COMMANDS } from '#shared/commands.ts';
import { IconButton } from './Button.tsx';

/** An icon button that takes its name and shortcut from a command. */
export const CommandButton = (props: {
  command: Command;
  icon: LucideIcon;
  size?: 'small';
  run: (command: Command) => void;
}) => (
  <IconButton
    icon={props.icon}
    size={props.size}
    label={COMMANDS[props.command].title}
    shortcut={COMMANDS[props.command].shortcut}
    onClick={() => props.run(props.command)}
  />
);
