import { shortcutLabel } from './keys.ts';
import './display.css';

/** `keys` is an accelerator, such as `CmdOrCtrl+K`. */
export const Kbd = ({ keys }: { keys: string }) => <kbd className="kbd">{shortcutLabel(keys)}</kbd>;
