import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { rgPath } from '@vscode/ripgrep';

/** Not under /tmp or /var/tmp. The sandbox replaces those with writable ones, where a real home folder is read-only. */
const HOMES = [join(homedir(), '.lathe-tests'), '/var/tmp', tmpdir()].find(canHoldHomes)!;

function canHoldHomes(folder: string) {
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.accessSync(folder, fs.constants.W_OK);
  } catch {
    return false;
  }
  // Where the home folder is a repository, git would take every scratch project for a part of it.
  return !fs.existsSync(join(folder, '../.git'));
}

/** A throwaway home folder with an empty project in it. Paths are relative to the project. */
export class Scratch {
  home = fs.realpathSync(fs.mkdtempSync(join(HOMES, 'lathe-test-')));
  root = join(this.home, 'shop');
  dataDir = join(this.home, '.data/lathe');
  userConfig = join(this.home, '.config/crush/crush.json');
  env: Record<string, string> = {
    // Commands under test use `rg`, which the system may lack.
    PATH: `${this.home}/bin:${process.env.PATH}:${dirname(rgPath)}`,
    HOME: this.home,
    SHELL: '/bin/bash',
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
    XDG_CONFIG_HOME: join(this.home, '.config'),
    XDG_DATA_HOME: join(this.home, '.data'),
  };

  constructor() {
    fs.mkdirSync(this.root);
    this.write('../.gitconfig', '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n');
  }

  path(file: string) {
    return resolve(this.root, file);
  }

  exists(file: string) {
    return fs.existsSync(this.path(file));
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  bytes(file: string) {
    return fs.readFileSync(this.path(file));
  }

  write(file: string, content: string | Uint8Array, mode?: number) {
    fs.mkdirSync(dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content, { mode });
  }

  /** Writes the user's crush.json. */
  configure(config: object) {
    this.write(this.userConfig, JSON.stringify(config, null, 2));
  }

  sh(command: string) {
    return execFileSync('bash', ['-c', command], { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  commitAll() {
    this.sh('git init -q && git add -A && git commit -q --allow-empty -m first');
  }

  remove() {
    // An app that was killed leaves the folder of its single-instance socket in the system's temporary one.
    const socket = join(this.dataDir, 'chromium/SingletonSocket');
    if (fs.lstatSync(socket, { throwIfNoEntry: false })) {
      fs.rmSync(dirname(fs.readlinkSync(socket)), { recursive: true, force: true });
    }
    // A cache's layer has a folder that nobody may enter.
    const caches = join(this.dataDir, 'caches');
    if (fs.existsSync(caches)) spawnSync('chmod', ['-R', 'u+rwX', caches]);
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}
