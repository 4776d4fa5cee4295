import { windowCommand } from './lib/electron.mjs';
import { run } from './lib/run.mjs';
import { installAndBuild } from './setup/prepare.mjs';

await installAndBuild();
run(...windowCommand(process.argv.slice(2)), { cwd: process.env.INIT_CWD });
