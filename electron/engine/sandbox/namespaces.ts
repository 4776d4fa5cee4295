// What a chat's commands share on Linux: a network, a list of processes, and the layers over the user's caches.
import { type ChildProcess, spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { withoutTerminals } from '../../base/descriptors.ts';
import { sendSignal } from '../../base/send-signal.ts';

export interface Programs {
  bwrap: string;
  nsenter: string;
  bash: string;
}

/** `folder` holds `upper`, `work` and `merged`. What is written under `merged` goes to `upper`, and never to `lower`. */
export interface Layer {
  lower: string;
  folder: string;
}

/** Namespaces end with their last process, so an idle first one keeps them between commands. */
const FIRST_PROCESS = [
  '--unshare-user --uid 0 --gid 0 --cap-add ALL --unshare-net --unshare-pid --unshare-ipc',
  '--as-pid-1 --die-with-parent --dev-bind / / --proc /proc --info-fd 3',
].flatMap((line) => line.split(' '));

/**
 * Process 1, which no command can signal. When Lathe ends, so does its input, and the kernel then ends all the others.
 * bubblewrap has --overlay only since 0.11. Paths stay out of the options, where a comma or a colon would split them.
 */
const SCRIPT = `
while (($#)); do
  cd "$2" && mount -n -t overlay -o userxattr,lowerdir=/proc/self/fd/4,upperdir=upper,workdir=work overlay merged 4<"$1"
  printf '%d ' $?
  shift 2
done 2>/dev/null
cd /
echo
read`;

function firstLine(stream: unknown, end: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (!(stream instanceof Readable)) return resolve(undefined);
    let received = '';
    stream.setEncoding('utf8').on('close', () => resolve(undefined));
    stream.on('data', (chunk: string) => (received += chunk).includes(end) && resolve(received));
  });
}

export class Namespaces {
  /** Of the process that holds them. */
  readonly pid: number;
  /** Those that could be mounted. */
  readonly layers: Layer[];
  readonly ended: Promise<void>;
  readonly #programs: Programs;
  #isOver = false;

  private constructor(programs: Programs, firstProcess: ChildProcess, pid: number, layers: Layer[]) {
    this.#programs = programs;
    this.pid = pid;
    this.layers = layers;
    this.ended = new Promise((resolve) => {
      firstProcess.once('exit', () => {
        this.#isOver = true;
        resolve();
      });
    });
  }

  /** Rejects in bubblewrap's own words. */
  static async open(programs: Programs, layers: Layer[]): Promise<Namespaces> {
    const paths = layers.flatMap(({ lower, folder }) => [lower, folder]);
    const script = [programs.bash, '--noprofile', '--norc', '-c', 'eval "$SCRIPT"', 'sandbox', ...paths];
    const firstProcess = spawn(programs.bwrap, [...FIRST_PROCESS, '--', ...script], {
      cwd: '/',
      env: { SCRIPT, PATH: '/usr/bin:/bin:/run/current-system/sw/bin' },
      detached: true,
      stdio: withoutTerminals('pipe', 'pipe', 'pipe', 'pipe'),
    });
    const failure = new Promise<string>((resolve) => {
      firstProcess.once('error', ({ message }) => resolve(message));
      if (firstProcess.stderr) text(firstProcess.stderr).then(resolve, String);
    });
    const [info, statuses] = await Promise.all([
      firstLine(firstProcess.stdio[3], '}'),
      firstLine(firstProcess.stdout, '\n'),
    ]);
    const pid = Number(/"child-pid": (\d+)/.exec(info ?? '')?.[1]);
    if (!pid || statuses === undefined) throw new Error((await failure).trim());
    const mounted = layers.filter((_, index) => statuses.split(' ')[index] === '0');
    return new Namespaces(programs, firstProcess, pid, mounted);
  }

  /** Goes before a program, which then has every right in them: it must confine itself, or be Lathe's own. */
  join(which: 'all' | 'network'): string[] {
    const others = which === 'all' ? ['-m', '-p', '-i'] : [];
    return [this.#programs.nsenter, '-t', `${this.pid}`, '-U', '-n', ...others, '--preserve-credentials', '--'];
  }

  /** Ends every process in them. */
  close(): Promise<void> {
    if (!this.#isOver) sendSignal(this.pid, 'SIGKILL');
    return this.ended;
  }
}
