// Usage: npm run bench -- [GROUP...]. It reads /proc, so it runs on Linux only.
import { Scratch } from '../support/scratch.ts';
import { measureAgainstCrush } from './crush.ts';
import { measureLanguageServers } from './language-servers.ts';
import type { Row } from './row.ts';
import { measureScaling } from './scaling.ts';
import { measureSnapshot } from './snapshot.ts';
import { measureLongDay } from './window/long-day.ts';
import { measureWindow } from './window/main.ts';
import { measureWorktree } from './worktree.ts';

const GROUPS: Record<string, (place: Scratch) => Promise<Row[]>> = {
  crush: measureAgainstCrush,
  'language-servers': measureLanguageServers,
  'long-day': measureLongDay,
  scaling: measureScaling,
  snapshot: measureSnapshot,
  window: measureWindow,
  worktree: measureWorktree,
};

function print({ name, unit, figure, against, baseline, limit }: Row): void {
  const amount = (value: number) =>
    `${value.toLocaleString('en', { maximumFractionDigits: value < 20 ? 1 : 0 })} ${unit}`;
  const ratio = figure / baseline;
  const isOver = limit !== undefined && ratio > limit;
  if (isOver) process.exitCode = 1;
  console.log(
    `| ${name} | ${amount(figure)} | ${against}: ${amount(baseline)} | ${ratio.toFixed(ratio < 0.02 ? 3 : 2)} | ${limit ?? ''}${isOver ? ', missed' : ''} |`,
  );
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
for (const name of names) {
  if (!Object.hasOwn(GROUPS, name)) throw new Error(`The groups are: ${Object.keys(GROUPS).join(', ')}.`);
  console.log(`\n| ${name} | Figure | Against | Ratio | At most |\n| --- | --- | --- | --- | --- |`);
  const place = new Scratch();
  try {
    for (const row of await GROUPS[name](place)) print(row);
  } finally {
    place.remove();
  }
}
