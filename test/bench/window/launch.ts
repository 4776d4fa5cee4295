// Nothing is attached to either app until it is idle, since a debugger would add the same delay to both.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { chromium, expect } from '@playwright/test';
import { electronPath, windowFlags } from '../../../scripts/lib/electron.mjs';
import { root } from '../../../scripts/lib/run.mjs';
import type { Scratch } from '../../support/scratch.ts';
import { killApp, windowEnvironment } from '../../support/window.ts';
import { inTurns, median, type Row } from '../row.ts';
import { treeMegabytes, untilIdle } from './process-tree.ts';

const UNWATCHED_MS = 1000;

const EMPTY_APP = `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadFile('index.html'));`;

/** Lathe's greeting is the largest text on its page, and is drawn together with the composer. */
const largestPaint = () =>
  new Promise<number>((resolve) => {
    new PerformanceObserver((list) => resolve(performance.timeOrigin + list.getEntries().at(-1)!.startTime)).observe({
      type: 'largest-contentful-paint',
      buffered: true,
    });
  });

async function debuggerAddress(stderr: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(stderr)) {
    const address = /^DevTools listening on (.+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error('The app ended before it showed a window.');
}

async function launchOnce(place: Scratch, ...args: string[]) {
  const started = Date.now();
  const child = spawn(electronPath(), [...windowFlags, '--remote-debugging-port=0', ...args], {
    env: windowEnvironment(place),
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  try {
    const address = await debuggerAddress(child.stderr);
    child.stderr.resume();
    // Watching costs time too, which only the slower app would pay.
    await setTimeout(UNWATCHED_MS);
    await untilIdle(child.pid!);
    const MB = treeMegabytes(child.pid!);
    const browser = await chromium.connectOverCDP(address);
    const [page] = browser.contexts()[0].pages();
    await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeFocused();
    const ms = (await page.evaluate(largestPaint)) - started;
    await browser.close();
    return { ms, MB };
  } finally {
    await killApp(child);
  }
}

export async function measureLaunch(place: Scratch): Promise<Row[]> {
  place.write('../empty/package.json', JSON.stringify({ name: 'empty', main: 'main.js' }));
  place.write('../empty/main.js', EMPTY_APP);
  place.write('../empty/index.html', '<!doctype html><label>Message <textarea autofocus></textarea></label>');
  const runs = await inTurns(17, [
    () => launchOnce(place, root, place.root),
    () => launchOnce(place, place.path('../empty')),
  ]);
  return (['ms', 'MB'] as const).map((unit) => {
    // The first two launches fill the caches.
    const [figure, baseline] = runs.map((each) => median(each.slice(2).map((run) => run[unit])));
    const name = unit === 'ms' ? 'Launch to a usable composer' : 'Idle memory';
    return { name, unit, figure, against: 'an empty Electron window', baseline, limit: unit === 'ms' ? 1.6 : 1.5 };
  });
}
