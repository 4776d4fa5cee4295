// Programs that plainly cannot do their work in a sandbox, since they need the user's logins, desktop or services.
import { code } from '#shared/rule-words.ts';
import { programName } from './command-match.ts';
import type { Arg, Nature } from './steps.ts';

type Need = Required<Pick<Nature, 'needs' | 'does'>>;

const oneOf = (...lines: string[]) => new RegExp(`^(${lines.join(' ').replaceAll(' ', '|')})$`);

const HOST_PROGRAMS: [RegExp, string][] = [
  [oneOf('docker docker-compose podman podman-compose nerdctl colima vagrant minikube'), 'controls containers'],
  [
    oneOf('aws az gcloud gsutil bq doctl fly flyctl heroku vercel netlify railway firebase kubectl helm pulumi'),
    'acts with your account at a service',
  ],
  [oneOf('claude codex gemini aider opencode crush'), 'starts another agent, with your account'],
  [oneOf('code cursor zed subl open xdg-open osascript pbcopy pbpaste xclip wl-copy notify-send'), 'uses your desktop'],
  [oneOf('wsl diskutil journalctl'), 'uses the rest of this machine'],
];

const PUBLISHES = new RegExp(
  `^(${[
    String.raw`(npm|pnpm|yarn|yarn npm|bun|cargo|poetry|uv|hatch|flit|pdm|deno|lerna|changeset|vsce|jsr|(dart|flutter) pub)( -\S+)* publish`,
    'npm (unpublish|deprecate)|cargo yank|twine upload|python[\\d.]* -m twine upload|gem (push|yank)|dotnet nuget push',
    'semantic-release|(docker|podman)( image| compose)? push|(wrangler|serverless|sls|cdk|sam) deploy',
    '(terraform|tofu) (apply|destroy)',
    // A task of the project's that has such a name.
    String.raw`((npm|pnpm|yarn|bun|mise) run|pnpm|yarn|make|just|task|mvnw?|gradlew?)( [\w:-]+(?<!run))?? (publish|deploy)(:\S+)?`,
  ].join('|')}) `,
);

const FORGE_READS = oneOf('view list ls diff status checks watch');
const FORGE_LOCAL = /^(auth|config|alias|extension|browse|codespace) |^\S+ (clone|checkout|download) /;

/** `gh api` sends a POST as soon as it is given a field. */
function apiReads(args: Arg[]): boolean {
  const line = args.map(({ text }) => text.replace(/\s/g, '_')).join(' ');
  const methods = Array.from(line.matchAll(/ (?:-[a-zA-Z]*X ?|--method[ =])(\S*)/g), ([, method = '']) => method);
  if (methods.length > 0) return methods.every((method) => method.toUpperCase() === 'GET');
  if (args[1]?.text === 'graphql') return args.every(({ known }) => known) && !/mutation|=@|--input/i.test(line);
  return !/ (-i?[fF]|--(raw-)?field|--input)/.test(line);
}

function forgeNeed(name: string, given: Arg[]): Need {
  const args = given.filter(
    (_, at) => !/^(-R|--repo)$/.test(given[at - 1]?.text ?? '') && !/^(-R|--repo)/.test(given[at]?.text ?? ''),
  );
  const [topic = '', verb = ''] = args.map(({ text, known }) => (known ? text : '?'));
  const place = name === 'gh' ? 'GitHub' : 'GitLab';
  const showsToken = topic === 'auth' && args.length > 2;
  const reads = topic === 'api' ? apiReads(args) : /^(search|status)$/.test(topic) || FORGE_READS.test(verb);
  if (reads && !showsToken) return { needs: 'remote-read', does: `reads from ${place}` };
  if (FORGE_LOCAL.test(`${topic} ${verb} `)) return { needs: 'host', does: `uses your ${place} login` };
  return { needs: 'remote-write', does: `changes something on ${place}` };
}

/** git has rules of its own. */
export function outsideNeedOf([program, ...args]: Arg[]): Need | undefined {
  const name = programName(program?.text ?? '');
  const words = args.map(({ text }) => text.replace(/\s/g, '_'));
  if (words.at(-1) === '--help' || /^(--version|version|help)$/.test(words.join(' '))) return undefined;
  if (PUBLISHES.test(`${[name, ...words].join(' ')} `))
    return words.includes('--dry-run') ? undefined : { needs: 'remote-write', does: 'publishes or deploys' };
  // A project may well have a `./code` or a `bin/open` of its own.
  if (/^[^/].*\//.test(program?.text ?? '')) return undefined;
  if (name === 'gh' || name === 'glab') return forgeNeed(name, args);
  const does = HOST_PROGRAMS.find(([names]) => names.test(name))?.[1];
  return does ? { needs: 'host', does: `${does} (${code(name)})` } : undefined;
}
