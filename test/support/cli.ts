import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Scratch } from './scratch.ts';
import { ScriptedModel, type Step } from './scripted-model.ts';

export const launcher = resolve(import.meta.dirname, '../../resources/bin/lathe');

/** Starts the built `lathe` in the scratch project. */
export function startLathe(place: Scratch, args: string[], input: string | Buffer = '') {
  const child = spawn(launcher, args, { cwd: place.root, env: place.env });
  child.stdin.end(input);
  onTestFinished(() => void child.kill('SIGKILL'));
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const ended = new Promise<{ status: number | null; stdout: string; stderr: string }>((done) => {
    child.on('close', (status) => done({ status, stdout, stderr }));
  });
  return { child, ended };
}

/** Starts a scripted model, and points the user's crush.json at it. */
export async function serve(place: Scratch, steps: Step[], config: object = {}) {
  const model = await ScriptedModel.start(steps);
  onTestFinished(() => model.close());
  place.configure({ ...model.config(), ...config });
  return model;
}

/** Plays one turn through `lathe run`. */
export async function runTurn(
  place: Scratch,
  steps: Step[],
  { flags = [] as string[], config = {}, prompt = 'Do the task.' } = {},
) {
  const model = await serve(place, steps, config);
  const outcome = await startLathe(place, ['run', ...flags, prompt]).ended;
  return { ...outcome, requests: model.requests, results: model.results };
}
