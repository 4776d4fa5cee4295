// What the page asks of its window, beside the engine's API.
import { z } from 'zod';
import { type Appearance, THEMES, ZOOM_STEPS } from '../appearance.ts';
import type { Command } from '../commands.ts';
import type { Draft } from '../unsent.ts';
import { request } from './define.ts';

export const appearanceSchema = z.object({ theme: z.enum(THEMES), zoom: z.literal(ZOOM_STEPS) });

/** How the user left a project's window. */
export const viewSchema = z.object({
  chatId: z.string().optional(),
  sidebarOpen: z.boolean(),
  sidebarWidth: z.number(),
  panelWidth: z.number().optional(),
});
export type View = z.infer<typeof viewSchema>;

export interface Folder {
  path: string;
  name: string;
  /** The path, with `~` for the home folder. */
  label: string;
}

export interface Warning {
  text: string;
  /** The chat that it is about. */
  chatId?: string;
}

export interface AppState {
  appearance: Appearance;
  recents: Folder[];
  project?: { folder: Folder; view?: View; drafts: Record<string, Draft> };
  /** Those from before the page could listen. */
  warnings: Warning[];
}

const folder = z.object({ path: z.string().max(4096) });

export const windowRequests = {
  'app.state': request(z.void()).returns<AppState>(),
  /** Without a path, asks for one. */
  'app.openFolder': request(folder.partial()).returns<void>(),
  'app.forgetFolder': request(folder).returns<void>(),
  'app.setAppearance': request(appearanceSchema.partial()).returns<void>(),
  'app.saveView': request(viewSchema).returns<void>(),
  'app.showLog': request(z.void()).returns<void>(),
  /** Returns what it did, in words. */
  'app.installCommand': request(z.void()).returns<string>(),
};

export interface WindowEvents {
  'app.changed': Pick<AppState, 'appearance' | 'recents'>;
  'app.command': Command;
  'app.showChat': string;
  'app.warning': Warning;
}
