import { installAndBuild } from './setup/prepare.mjs';

await installAndBuild();
