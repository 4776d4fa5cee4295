import { join } from 'node:path';
import { app, protocol, session, shell, type WebContents } from 'electron';
import { isWebLink } from '#shared/links.ts';
import { PAGE_SCHEME, pageUrl } from './page.ts';

export async function openInBrowser(url: string): Promise<void> {
  if (!isWebLink(url)) throw new Error('Only http, https and mailto links can be opened.');
  await shell.openExternal(new URL(url).href);
}

/** Must run before the app is ready. */
export function configureChromium(dataDir: string): void {
  app.setPath('userData', join(dataDir, 'chromium'));
  // The page never uses the network, so Chromium need not look for a proxy.
  app.commandLine.appendSwitch('no-proxy-server');
  protocol.registerSchemesAsPrivileged([
    { scheme: PAGE_SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function restrictSession(): void {
  const { defaultSession } = session;
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  defaultSession.on('will-download', (event) => event.preventDefault());
  // With a language set, Chromium downloads its dictionary.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
}

/** The page can go nowhere and open nothing. Its links go to the system's browser. */
export function confine(contents: WebContents, onError: (error: unknown) => void): void {
  contents.on('will-frame-navigate', (event) => {
    if (event.url !== pageUrl) event.preventDefault();
  });
  contents.setWindowOpenHandler(({ url }) => {
    openInBrowser(url).catch(onError);
    return { action: 'deny' };
  });
}
