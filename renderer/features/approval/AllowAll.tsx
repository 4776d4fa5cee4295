import { ChevronDown } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { Menu, MenuGroup, MenuItem, MenuSeparator } from '#renderer/ui/Menu.tsx';
import type { GrantOffer } from '#shared/permissions.ts';

export interface Grant {
  offer: number;
  lasts: 'chat' | 'always';
}

interface AllowAllProps extends Omit<ComponentProps<typeof Button>, 'onChange'> {
  offers: GrantOffer[];
  grant: Grant;
  onChange: (grant: Grant) => void;
}

/** The menu only chooses the scope. The button beside it answers. */
export function AllowAll({ offers, grant, onChange, ...button }: AllowAllProps) {
  return (
    <span className="allow-all">
      <Button {...button}>Allow all</Button>
      <Menu side="top" trigger={<Button className="icon-button" icon={ChevronDown} aria-label="Choose the scope" />}>
        <MenuGroup label="Covers">
          {offers.map(({ label }, offer) => (
            <MenuItem key={label} checked={offer === grant.offer} onSelect={() => onChange({ ...grant, offer })}>
              <CodeText text={label} />
            </MenuItem>
          ))}
        </MenuGroup>
        <MenuSeparator />
        <MenuGroup label="Lasts">
          <MenuItem checked={grant.lasts === 'chat'} onSelect={() => onChange({ ...grant, lasts: 'chat' })}>
            For this chat
          </MenuItem>
          <MenuItem checked={grant.lasts === 'always'} onSelect={() => onChange({ ...grant, lasts: 'always' })}>
            Always
          </MenuItem>
        </MenuGroup>
      </Menu>
    </span>
  );
}
