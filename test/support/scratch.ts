import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { rgPath } from '@vscode/ripgrep';

/** A throwaway home folder with an empty project in it. Paths are relative to the project. */
export class Scratch {
  // Not under /tmp, which the sandbox replaces with a private one.
  home = fs.realpathSync(fs.mkdtempSync(join(fs.existsSync('/var/tmp') ? '/var/tmp' : tmpdir(), 'lathe-test-')));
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
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}
