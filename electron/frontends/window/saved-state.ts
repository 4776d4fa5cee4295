import type { DatabaseSync } from 'node:sqlite';
import { z } from 'zod';
import { appearanceSchema, type View, viewSchema } from '#shared/api/window.ts';
import type { Appearance } from '#shared/appearance.ts';
import { Preference } from '../../engine/api/storage.ts';

const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });
export type WindowBounds = z.infer<typeof boundsSchema>;

/** What the app remembers about its windows. */
export class SavedState {
  readonly recents: Preference<string[]>;
  readonly appearance: Preference<Appearance>;
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
    this.recents = new Preference(database, 'recent-folders', z.array(z.string()));
    this.appearance = new Preference(database, 'appearance', appearanceSchema);
  }

  /** Without a root, those of the window that has no folder open. */
  bounds(root = ''): Preference<WindowBounds> {
    return new Preference(this.#database, `window-place:${root}`, boundsSchema);
  }

  view(root: string): Preference<View> {
    return new Preference(this.#database, `window-view:${root}`, viewSchema);
  }
}
