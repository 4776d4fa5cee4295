// Turns the rules into the paths that the sandbox is told.
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { WorkspaceContext } from '../../base/context.ts';
import type { Confine } from '../../base/enclosure.ts';
import { isFolder, isInside, resolvePath } from '../../base/paths.ts';
import { HOME_SECRETS, isSecret } from '../../base/secret-names.ts';
import type { Step } from '../bash-analysis/steps.ts';
import { settingsFolders } from '../config/lookup.ts';
import { enterWithGit } from '../git/guard/enter.ts';
import type { ApprovedGit } from '../git/guard/guard.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { gitAccessOf } from './git-access.ts';
import type { Policy } from './policy.ts';
import { guardProtected } from './protected-guard.ts';
import { withTarget } from './protected-paths.ts';
import { watchProtected } from './protected-watch.ts';
import { denyRuleOn } from './rules.ts';

const SECRET_VARIABLE = /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS|KEY|APIKEY|AUTH_SOCK)(_|$)/i;

/** The well-known ones, and files with a secret's name at the folder's top or among those that the command names. */
async function homeSecrets(home: string, root: string, steps: Step[]): Promise<string[]> {
  const top = (await readdir(home).catch(() => [])).map((name) => join(home, name));
  const named = steps.flatMap(({ accesses }) => accesses.map(({ path }) => path));
  const files = [...new Set([...top, ...named])].filter(
    (path) => isInside(home, path) && !isInside(root, path) && isSecret(path) && !isFolder(path),
  );
  return [...HOME_SECRETS.map((name) => join(home, name)), ...files];
}

const isReal = (path: string) => withTarget(path).every((one) => one === path);

/** Those of `lathe.sandbox.writable`. None opens what is hidden, or the system's /tmp with its sockets. */
const listedFolders = ({ rules }: Policy, hidden: string[]) =>
  rules
    .flatMap(({ effect, subject }) => (effect === 'allow' && subject.kind === 'writable' ? subject.path : []))
    .filter((path) => !isInside(path, '/tmp') && !hidden.some((secret) => isInside(secret, path)));

export interface ConfineRequest {
  context: WorkspaceContext;
  sandboxes: Sandboxes;
  chatId: string;
  /** With its `protectedPlaces`. */
  policy: Policy;
  steps: Step[];
  approvedGit?: ApprovedGit[];
  /** Either way, /tmp and the caches can be written. */
  project: 'writable' | 'read-only';
}

async function confinementOf({ context, policy, steps, project }: ConfineRequest) {
  const { root, rules, readable, protectedPlaces } = policy;
  const env = await context.environment();
  const denied = rules.flatMap(({ effect, subject }) =>
    effect === 'deny' && subject.kind === 'path' ? [subject.path] : [],
  );
  const secrets = [
    context.dataDir,
    ...settingsFolders(env),
    ...(await homeSecrets(resolvePath(root, env.HOME ?? homedir()), root, steps)),
  ];
  const hidden = [
    ...secrets.map((path) => resolvePath(root, path)),
    ...denied.filter((path) => denyRuleOn(policy, 'bash', path, 'content')),
  ];
  const programFolders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const shown = [...readable, ...programFolders].filter((path) => !denyRuleOn(policy, 'bash', path, 'content'));
  const writable = [root, ...(project === 'writable' ? listedFolders(policy, hidden) : [])];
  const inWritable = (paths: string[]) =>
    paths
      .flatMap(withTarget)
      .flatMap((path) =>
        writable.flatMap((folder) => (isInside(folder, path) ? path : isInside(path, folder) ? folder : [])),
      );
  const unwritable = inWritable([
    ...protectedPlaces,
    ...denied.filter((path) => denyRuleOn(policy, 'bash', path, 'write')),
  ]);
  const watch = project === 'writable' ? await watchProtected(root, writable, unwritable) : undefined;
  // A mount on a link would land on its target, which is listed too if it can be written.
  const readOnly = watch ? [...new Set([...unwritable, ...inWritable(watch.existing)])].filter(isReal) : [root];
  const confinement: Confinement = { writable, readOnly, hidden, shown };
  return { confinement, watch };
}

/** How a command runs in its chat's sandbox. Nothing is looked at or started until the result is called. */
export const confineCommand =
  (request: ConfineRequest): Confine =>
  async (command) => {
    const { context, sandboxes, chatId } = request;
    const [sandbox, { confinement, watch }] = await Promise.all([sandboxes.of(chatId), confinementOf(request)]);
    const enclosure = await enterWithGit({ ...gitAccessOf(request), sandbox }, confinement, command);
    const secrets = Object.keys(await context.environment()).filter((name) => SECRET_VARIABLE.test(name));
    const guard = watch && guardProtected(watch, command, (note) => context.warn(note));
    return {
      wrapper: enclosure.wrapper,
      env: { ...Object.fromEntries(secrets.map((name) => [name, undefined])), ...enclosure.env },
      takeNotes: async (output) => [...(await enclosure.takeNotes(output)), ...((await guard?.takeNotes()) ?? [])],
      close() {
        guard?.close();
        enclosure.close();
      },
    };
  };
