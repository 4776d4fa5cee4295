import { execFileSync } from 'node:child_process';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Scratch } from '#test/support/scratch.ts';
import { type ScriptedModel, sendDelta } from '#test/support/scripted-model.ts';
import { electronPath } from '../lib/electron.mjs';
import { SAMPLE_FILES } from './sample.ts';
import { type Message, nextScene } from './story.ts';

const WORD_MS = 18;

function offerPrompt({ dataDir, root }: Scratch): void {
  const script = join(import.meta.dirname, 'offer-prompt.ts');
  execFileSync(electronPath(), ['--no-warnings', script, dataDir, root], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
}

/** Fills a scratch home with the sample project and a crush.json, and has the model play the story in every chat. */
export function setUpDemo(place: Scratch, model: ScriptedModel): void {
  for (const [file, text] of Object.entries(SAMPLE_FILES)) place.write(file, text);
  place.commitAll();
  place.configure(model.config({ name: 'Scripted demo (not a real model)', cost_per_1m_in: 0, cost_per_1m_out: 0 }));
  offerPrompt(place);
  model.aside = 'Demo: fix the rounding bug';

  async function play(response: ServerResponse, { messages }: { messages: Message[] }) {
    model.play(play);
    const { text, calls } = nextScene(messages);
    for (const content of text.split(/(?<= )/)) {
      sendDelta(response, { content });
      await setTimeout(WORD_MS);
    }
    return calls;
  }
  model.play(play);
}
