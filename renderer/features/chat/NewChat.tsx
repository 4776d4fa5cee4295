import { useApp } from '#renderer/store/app.ts';
import { Kbd } from '#renderer/ui/Kbd.tsx';
import { Logo } from '#renderer/ui/Logo.tsx';
import { COMMANDS } from '#shared/commands.ts';
import './new-chat.css';

const HINTS = [
  { keys: '@', text: 'Mention a file' },
  { keys: '/', text: 'Chat commands' },
  { keys: COMMANDS.palette.shortcut ?? '', text: 'Find anything' },
];

export function NewChat() {
  const name = useApp((app) => app.folder?.name);
  return (
    <div className="new-chat">
      <Logo size={36} />
      <h2>What shall we work on in {name}?</h2>
      <p className="muted">You see each change before it lands, and can take any turn back.</p>
      <ul>
        {HINTS.map(({ keys, text }) => (
          <li key={keys}>
            <Kbd keys={keys} />
            {text}
          </li>
        ))}
      </ul>
    </div>
  );
}
