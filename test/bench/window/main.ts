// The real window, on a project with a model configured.
import type { Scratch } from '../../support/scratch.ts';
import { ScriptedModel } from '../../support/scripted-model.ts';
import { controlsOf, killApp, startApp } from '../../support/window.ts';
import type { Row } from '../row.ts';
import { seedChats } from './chats.ts';
import { measureDiffs } from './diffs.ts';
import { measureLaunch } from './launch.ts';
import { measureOpening } from './opening.ts';
import { measureTyping } from './typing.ts';

export async function measureWindow(place: Scratch): Promise<Row[]> {
  const model = await ScriptedModel.start();
  try {
    place.configure(model.config({ context_window: 1_000_000 }));
    place.commitAll();
    seedChats(place);
    const launch = await measureLaunch(place);
    const app = await startApp(place);
    try {
      const lathe = { app, ...controlsOf(await app.firstWindow()) };
      return [
        ...launch,
        ...(await measureOpening(lathe)),
        ...(await measureTyping(lathe, model)),
        ...(await measureDiffs(lathe, model, place)),
      ];
    } finally {
      await killApp(app.process());
    }
  } finally {
    model.close();
  }
}
