import { messageOf } from '#shared/text.ts';
import { version } from '../package.json' with { type: 'json' };
import { maskKnownSecrets, rememberNamedSecrets } from './base/known-secrets.ts';
import { dataDirectory } from './base/locations.ts';
import { handleUncaughtErrors, logError, logFile, startLog } from './base/log.ts';
import { cacheCompiledCode, keepHeapSmall } from './base/runtime.ts';
import { parseCommandLine, USAGE, UsageError } from './frontends/cli/options.ts';
import { printError } from './frontends/cli/printer.ts';

const EXIT_STATUS = { done: 0, failed: 1, misused: 2, stopped: 130 };
const START_MS = 300;

async function main(): Promise<keyof typeof EXIT_STATUS> {
  try {
    const options = parseCommandLine(process.argv.slice(2));
    if (options === 'help' || options === 'version') {
      process.stdout.write(
        options === 'help'
          ? USAGE
          : `${version}
`,
      );
      return 'done';
    }
    cacheCompiledCode(dataDir);
    setTimeout(keepHeapSmall, START_MS).unref();
    if (options === 'acp') {
      await (await import('./frontends/acp/serve.ts')).serve();
      return 'done';
    }
    if (options.verb === 'apply') return await (await import('./frontends/cli/apply.ts')).apply(options);
    if (options.verb === 'check') return await (await import('./frontends/cli/check.ts')).check(options);
    return await (await import('./frontends/cli/run.ts')).run(options);
  } catch (error) {
    printError(`lathe: ${messageOf(error)}`);
    if (error instanceof UsageError) return 'misused';
    logError('The command line', error);
    return 'failed';
  }
}

const dataDir = dataDirectory();
startLog(dataDir);
rememberNamedSecrets(process.env);
// A script must not take the run for a success, or wait for a turn that will never end.
handleUncaughtErrors((error) => {
  printError(
    `lathe: ${maskKnownSecrets(messageOf(error))}\nThis error was unexpected. The details are in ${logFile(dataDir)}.`,
  );
  process.exit(EXIT_STATUS.failed);
});

const streams = [process.stdout, process.stderr];
// A reader that has gone, as in `lathe run … | head`, is no reason to break off the work.
for (const stream of streams) stream.on('error', () => {});

void main().then(async (outcome) => {
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write('', flushed))));
  process.exit(EXIT_STATUS[outcome]);
});
