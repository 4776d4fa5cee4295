import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { connectApp } from './store/app.ts';
import { listenForCommands } from './store/commands.ts';
import { toastError } from './store/layout.ts';

listenForCommands();
connectApp().catch(toastError);
createRoot(document.getElementById('root')!).render(<App />);
