import { electronPath, windowFlags } from './lib/electron.mjs';
import { root, run } from './lib/run.mjs';
import { installAndBuild } from './setup/prepare.mjs';

await installAndBuild();
run(electronPath(), [...windowFlags, root, ...process.argv.slice(2)], { cwd: process.env.INIT_CWD });
