// Peak memory under a flood of output. Each size runs in a process of its own, since a peak never falls.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Flood {
  peakMegabytes: number;
  savedMegabytes: number;
  longestStallMs: number;
  seconds: number;
}

export const MAX_FLOOD_RATIO = 1.2;

async function flood(megabytes: number): Promise<Flood> {
  const args = [join(import.meta.dirname, 'flood-process.ts'), `${megabytes}`];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  return JSON.parse(stdout) as Flood;
}

export async function measureFlood() {
  const at50 = await flood(50);
  const at500 = await flood(500);
  return { at50, at500, ratio: at500.peakMegabytes / at50.peakMegabytes };
}

if (process.argv[1] === import.meta.filename) {
  const { at50, at500, ratio } = await measureFlood();
  console.table({ '50 MB': at50, '500 MB': at500 });
  console.log(`Ratio of the peaks: ${ratio.toFixed(2)}, at most ${MAX_FLOOD_RATIO}`);
  if (ratio > MAX_FLOOD_RATIO) process.exitCode = 1;
}
