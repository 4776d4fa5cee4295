import { ChevronDown } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuGroup, MenuItem } from '#renderer/ui/Menu.tsx';
import type { Grant } from './AllowAll.tsx';

interface UseSandboxProps extends Omit<ComponentProps<typeof Button>, 'onChange'> {
  lasts: Grant['lasts'];
  onChange: (lasts: Grant['lasts']) => void;
}

/** As with Allow all, the menu only chooses, and the button beside it answers. */
export function UseSandbox({ lasts, onChange, ...button }: UseSandboxProps) {
  return (
    <span className="allow-all">
      <Button {...button}>Use the sandbox</Button>
      <Menu side="top" trigger={<Button className="icon-button" icon={ChevronDown} aria-label="Choose for how long" />}>
        <MenuGroup label="Run commands in the sandbox">
          <MenuItem checked={lasts === 'chat'} onSelect={() => onChange('chat')}>
            In this chat
          </MenuItem>
          <MenuItem checked={lasts === 'always'} onSelect={() => onChange('always')}>
            In this project
          </MenuItem>
        </MenuGroup>
      </Menu>
    </span>
  );
}
