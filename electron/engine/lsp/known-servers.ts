import type { JsonObject } from '#shared/json.ts';
import type { Environment } from '../../base/context.ts';
import { programName } from '../../base/untrusted-launch.ts';
import type { Config, LspServerConfig } from '../config/config.ts';
import { isLanguage, normalizeFiletype } from './languages.ts';

/** What Lathe knows about a server before it runs. */
export interface ServerSpec {
  name: string;
  /** Absent for a server that takes every file. */
  filetypes?: string[];
  rootMarkers: string[];
  /** The first that is installed is used. */
  programs: string[];
  args: string[];
  family?: 'typescript' | 'pyright' | 'gopls' | 'rust-analyzer' | 'clangd';
  install?: string;
  initOptions?: JsonObject;
  /** Loading a project runs its code, so the server waits for trust. */
  runsProjectCode?: boolean;
  /** Keeps the server from fetching or running what an untrusted project names. */
  untrustedEnv?: Environment;
  /** Its findings come from a compiler that reads the disk after a save. */
  checksOnSave?: boolean;
  configured?: LspServerConfig;
}

type KnownServer = ServerSpec & { aliases: string[] };

const KNOWN_SERVERS: KnownServer[] = [
  {
    name: 'typescript',
    family: 'typescript',
    aliases: ['javascript', 'ts', 'tsserver', 'ts_ls'],
    filetypes: ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'],
    rootMarkers: ['package.json', 'tsconfig.json', 'jsconfig.json'],
    programs: ['typescript-language-server'],
    args: ['--stdio'],
  },
  {
    name: 'pyright',
    family: 'pyright',
    aliases: ['python', 'basedpyright'],
    filetypes: ['python'],
    rootMarkers: ['pyrightconfig.json', 'pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt'],
    programs: ['pyright-langserver', 'basedpyright-langserver'],
    args: ['--stdio'],
    install: 'npm install -g pyright',
  },
  {
    name: 'gopls',
    family: 'gopls',
    aliases: ['go'],
    filetypes: ['go'],
    rootMarkers: ['go.work', 'go.mod'],
    programs: ['gopls'],
    args: [],
    install: 'go install golang.org/x/tools/gopls@latest',
    initOptions: { pullDiagnostics: true },
    // A go.mod can name modules to download, and a toolchain to download and run.
    untrustedEnv: { GOTOOLCHAIN: 'local', GOPROXY: 'off' },
  },
  {
    name: 'rust-analyzer',
    family: 'rust-analyzer',
    aliases: ['rust', 'rust_analyzer'],
    filetypes: ['rust'],
    rootMarkers: ['Cargo.toml', 'rust-project.json'],
    programs: ['rust-analyzer'],
    args: [],
    install: 'rustup component add rust-analyzer rust-src',
    runsProjectCode: true,
    checksOnSave: true,
  },
  {
    name: 'clangd',
    family: 'clangd',
    aliases: ['c', 'cpp'],
    filetypes: ['c', 'cpp', 'objective-c', 'objective-cpp'],
    rootMarkers: ['compile_commands.json', 'compile_flags.txt', '.clangd'],
    programs: ['clangd'],
    // Without the first flag, a file that includes a header sees only the header's saved text.
    args: ['--use-dirty-headers', '--log=error'],
    install: process.platform === 'darwin' ? 'brew install llvm' : 'sudo apt install clangd',
  },
];

const isNamed = (known: KnownServer, name: string) => [known.name, ...known.aliases].includes(name.toLowerCase());

function configuredSpec(name: string, configured: LspServerConfig): ServerSpec {
  const { command } = configured;
  const namesake = KNOWN_SERVERS.find((known) => isNamed(known, name) || known.programs.includes(name));
  const same = command ? KNOWN_SERVERS.find((known) => known.programs.includes(programName(command))) : namesake;
  const language = name.toLowerCase();
  return {
    ...same,
    name,
    filetypes: configured.filetypes?.length
      ? configured.filetypes.map(normalizeFiletype)
      : ((same ?? namesake)?.filetypes ?? (isLanguage(language) ? [language] : undefined)),
    rootMarkers: configured.rootMarkers ?? same?.rootMarkers ?? [],
    // An entry's name is often a language's, such as `bash`, whose program is no server.
    programs: command ? [command] : (same?.programs ?? []),
    args: configured.args ?? same?.args ?? [],
    configured,
  };
}

/** The servers of crush.json, and the known ones that it neither overrides nor turns off. */
export function serverSpecs({ lsp, autoLsp }: Config): ServerSpec[] {
  const configured = Object.entries(lsp).map(([name, entry]) => configuredSpec(name, entry));
  const isOverridden = (known: KnownServer) =>
    configured.some((spec) => spec.family === known.family || isNamed(known, spec.name));
  return [
    ...configured.filter((spec) => !spec.configured?.disabled && spec.programs.length > 0),
    ...KNOWN_SERVERS.filter((known) => autoLsp && !isOverridden(known)),
  ];
}
