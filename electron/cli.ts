import { messageOf } from '#shared/text.ts';
import { version } from '../package.json' with { type: 'json' };
import { parseCommandLine, USAGE, UsageError } from './frontends/cli/options.ts';
import { printError } from './frontends/cli/printer.ts';
import { run } from './frontends/cli/run.ts';

const EXIT_STATUS = { done: 0, failed: 1, misused: 2, stopped: 130 };

async function main(): Promise<keyof typeof EXIT_STATUS> {
  try {
    const options = parseCommandLine(process.argv.slice(2));
    if (typeof options !== 'string') return await run(options);
    process.stdout.write(options === 'help' ? USAGE : `${version}\n`);
    return 'done';
  } catch (error) {
    printError(`lathe: ${messageOf(error)}`);
    return error instanceof UsageError ? 'misused' : 'failed';
  }
}

const streams = [process.stdout, process.stderr];
// A reader that has gone, as in `lathe run … | head`, is no reason to break off the work.
for (const stream of streams) stream.on('error', () => {});

void main().then(async (outcome) => {
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write('', flushed))));
  process.exit(EXIT_STATUS[outcome]);
});
