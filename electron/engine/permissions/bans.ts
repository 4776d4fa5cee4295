import { formatPattern, parsePattern } from '#shared/command-pattern.ts';
import { matchesLoosely, matchesStrictly, programName } from '../bash-analysis/command-match.ts';
import type { Arg, Step } from '../bash-analysis/steps.ts';
import type { Config } from '../config/config.ts';

export interface BanGroup {
  title: string;
  instead: string;
  /** Each ban's name, then its other spellings. */
  bans: string[][];
}

const programs = (names: string) => names.split(' ').map((name) => [name]);

const spellings = (names: string, verbs: string, options: string) =>
  names
    .split(' ')
    .flatMap((name) => verbs.split(' ').flatMap((verb) => options.split(' ').map((flag) => `${name} ${verb} ${flag}`)));

const NPM_INSTALL =
  'install i in ins inst insta instal isnt isnta isntal isntall add it install-test update up upgrade';

export const BAN_GROUPS: BanGroup[] = [
  {
    title: 'Network tools and browsers',
    instead:
      'Use the `fetch` tool, which takes a method, headers and a body, and reaches local servers too. Or ask the user to run it.',
    bans: [
      ...programs('aria2c axel curl curlie firefox ftp http-prompt links lynx safari scp sftp ssh telnet w3m wget xh'),
      ['chrome', 'google-chrome', 'chromium'],
      ['httpie', 'http', 'https'],
      ['nc', 'ncat', 'netcat', 'socat'],
    ],
  },
  {
    title: 'Privilege',
    instead: 'Work without raised privileges, or ask the user to run it.',
    bans: [...programs('doas pkexec run0 su'), ['sudo', 'sudoedit']],
  },
  {
    title: 'System package managers',
    instead: "Add a dependency with the project's own package manager, or ask the user to install it.",
    bans: programs(
      'apk apt apt-cache apt-get aptitude dnf dpkg emerge home-manager makepkg opkg pacman paru pkg pkg_add pkg_delete portage rpm snap yay yum zypper',
    ),
  },
  {
    title: 'Global installs',
    instead: 'Install it in the project or a virtual environment, or ask the user to install it.',
    bans: [
      ['brew install', 'brew reinstall', 'brew upgrade'],
      ['cargo install'],
      ['gem install', 'gem i'],
      ['go install'],
      spellings('npm', NPM_INSTALL, '-g --g --global -global --location=global'),
      spellings('pnpm', 'add install i', '-g --global'),
      spellings('bun', 'add install i', '-g --global'),
      ['yarn global add'],
      ['pip install --user'],
      ['pipx install'],
      ['uv tool install'],
    ],
  },
  {
    title: 'System changes',
    instead: 'Tell the user what to run.',
    bans: programs(
      'at batch chkconfig crontab fdisk launchctl mkfs mount parted poweroff reboot service shutdown systemctl umount',
    ),
  },
  {
    title: 'Network setup',
    instead: 'Tell the user what to run.',
    bans: programs('firewall-cmd ifconfig ip iptables netstat pfctl route ufw'),
  },
  {
    title: 'Ways to disguise a command',
    instead: 'Run the command directly.',
    bans: [['alias'], ['go test -exec', 'go test --exec']],
  },
];

const BUILT_IN = Map.groupBy(
  BAN_GROUPS.flatMap(({ instead, bans }) =>
    bans.flatMap((ban) => ban.map((text) => ({ name: ban[0] ?? text, instead, words: text.split(' '), open: true }))),
  ),
  ({ words }) => programName(words[0] ?? ''),
);

/** A project may well give one of these names to a program of its own. */
const EVERYDAY_NAME = /^(at|batch|http|https|ip|links|pkg|reboot|route|service|shutdown|snap)$/;

/** `mkfs.ext4`, `pip3.12` and `nc.openbsd` go by their family's name. */
const familyOf = (word: string) => programName(word).replace(/^(mkfs|nc)\..*|^(pip)[\d.]+$/, '$1$2');

export const isLifted = (name: string, lifts: string[]): boolean =>
  lifts.some((lift) => parsePattern(lift).words.join(' ') === name);

/** Variables that do what an option does. */
function optionsSetBy(settings: Arg[]): Arg[] {
  return settings.flatMap((setting) => {
    const [, name, value] = /^(?:npm_config|pip)_(global|location|user)=(.*)/i.exec(setting.text) ?? [];
    return name ? [{ ...setting, text: `--${name.toLowerCase()}=${value}` }] : [];
  });
}

/** Why a simple command is banned, and what to do instead. */
export function banOn(
  { args, settings = [], isOwn, isHarmless }: Pick<Step, 'args'> & Partial<Step> & { isHarmless?: boolean },
  { add, lift }: Config['bans'],
): string | undefined {
  const [program, ...rest] = args;
  if (!program) return undefined;
  const added = add.map(parsePattern).find((pattern) => matchesLoosely(pattern, args));
  if (added)
    return `\`${formatPattern(added)}\` is banned by the user's settings. Do without it, or ask the user to run it.`;

  const family = familyOf(program.text);
  if (family === 'mount' && isHarmless) return undefined;
  if (isOwn && EVERYDAY_NAME.test(family)) return undefined;
  const plain = [{ ...program, text: family }, ...rest, ...optionsSetBy(settings)];
  const ban = BUILT_IN.get(family)?.find((pattern) => matchesLoosely(pattern, plain));
  if (!ban || isLifted(ban.name, lift)) return undefined;
  if (lift.some((text) => text.trim() && matchesStrictly({ ...parsePattern(text), open: true }, args)))
    return undefined;
  return `\`${ban.words.join(' ')}\` is banned in any spelling, so do not try another. ${ban.instead}`;
}
