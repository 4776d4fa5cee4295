// Programs that start another command.

export interface Wrapper {
  /** The options that take a value. */
  valued?: string;
  /** The options whose value is shell text. */
  scripted?: string;
  /** How many operands come before the command. */
  operands?: number;
  /** It hands its operands to a shell, joined or one by one. */
  shell?: 'joined' | 'each';
  /** With arguments of this form it adds nothing of consequence to the command. */
  transparent?: RegExp;
}

const PACKAGE_RUNNER: Wrapper = { valued: '-p --package -w --workspace', scripted: '-c --call' };

export const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    env: { valued: '-u --unset -C --chdir -a --argv0 -P', scripted: '-S --split-string', transparent: /^(--)?$/ },
    command: { transparent: /^(--)?$/ },
    timeout: {
      valued: '-k --kill-after -s --signal',
      operands: 1,
      transparent: /^((-[ks] \w+|--(signal|kill-after)=\w+|--foreground|--preserve-status) )*[\d.]+[smhd]?$/,
    },
    nice: { valued: '-n --adjustment', transparent: /^(-n ?\d+|-\d+)?$/ },
    time: { valued: '-f --format -o --output', transparent: /^(-[pv])?$/ },
    stdbuf: { valued: '-i -o -e --input --output --error', transparent: /^(-[ioe][0L] ?)+$/ },
    exec: { valued: '-a' },
    xargs: {
      valued:
        '-a -d -E -I -J -L -n -P -R -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var',
    },
    ionice: { valued: '-c -n --class --classdata' },
    flock: { valued: '-w --timeout -E', scripted: '-c --command', operands: 1 },
    script: { scripted: '-c --command', operands: 1 },
    strace: { valued: '-e -o -p -s -E -P -u' },
    sudo: { valued: '-u -g -h -p -C -D --user --group' },
    su: { scripted: '-c --command', operands: 1 },
    runuser: { valued: '-u -g', scripted: '-c --command' },
    'xvfb-run': { valued: '-n -s -f -e -p -w' },
    watch: { valued: '-n --interval', shell: 'joined' },
    parallel: { valued: '-j --jobs -n -N -I', shell: 'joined' },
    'parallel :::': { shell: 'each' },
    gtimeout: { valued: '-k --kill-after -s --signal', operands: 1 },
    nsenter: { valued: '-t --target -S -G' },
    screen: { valued: '-S -c' },
    sg: { operands: 1, shell: 'joined' },
    dotenv: { valued: '-e -v' },
    'conda run': { valued: '-n --name -p --prefix --cwd' },
    'uv run': { valued: '-p -w --python --with --package --project --directory --extra --group --env-file' },
    'git difftool': { scripted: '-x --extcmd', operands: Infinity },
    rg: { scripted: '--pre', operands: Infinity },
    tar: { scripted: '--to-command --use-compress-program', operands: Infinity },
    ...Object.fromEntries(
      ['new', 'new-session', 'new-window'].map((verb) => [
        `tmux ${verb}`,
        { valued: '-s -n -c -t -x -y', shell: 'joined' },
      ]),
    ),
    hyperfine: { valued: '-w --warmup -r --runs', shell: 'each' },
    concurrently: { valued: '-n --names', shell: 'each' },
    trap: { shell: 'each' },
    'git submodule foreach': { shell: 'joined' },
    'git rebase': { scripted: '-x --exec', operands: Infinity },
    ...Object.fromEntries(
      ['chroot', 'setarch', 'chrt', 'taskset', 'direnv exec'].map((name) => [name, { operands: 1 }]),
    ),
    ...Object.fromEntries(
      ['npx', 'bunx', 'npm exec', 'npm x', 'pnpm exec', 'yarn exec'].map((name) => [name, PACKAGE_RUNNER]),
    ),
    ...Object.fromEntries(
      [
        'builtin,nohup,setsid,unshare,busybox,toybox,caffeinate,unbuffer,chronic,ltrace,valgrind,fakeroot,doas,corepack',
        'prlimit,setpriv,linux32,linux64,proxychains,torsocks,cross-env,git bisect run,poetry run,pipenv run,bundle exec',
        'mise exec,mise x',
      ].flatMap((line) => line.split(',').map((name) => [name, {}])),
    ),
  } satisfies Record<string, Wrapper>),
);
