// Runs a TypeScript script against a fresh build.
import { ensureDisplay } from './lib/display.mjs';
import { runOnElectronNode } from './lib/electron.mjs';
import { installAndBuild } from './setup/prepare.mjs';

const args = process.argv.slice(2);
const isTest = args[0]?.startsWith('test/');
await installAndBuild({ forTests: isTest });
if (isTest) await ensureDisplay();
runOnElectronNode(args);
