import { z } from 'zod';
import type { ConfigStatus, RuleEntry, SetupEntry, ToolEntry } from '../config.ts';
import { request } from './define.ts';

const scope = z.enum(['user', 'project']);
const id = z.string().max(100_000);
const draft = z.object({
  effect: z.enum(['allow', 'deny']),
  kind: z.enum(['path', 'command', 'host', 'tool', 'connect', 'writable']),
  tool: z.string().trim().max(200),
  text: z.string().trim().max(4096),
});

export const configRequests = {
  'config.status': request(z.void()).returns<ConfigStatus>(),
  /** A sentence for each setting that was written to forbid something, and does not. */
  'config.idleRestrictions': request(z.void()).returns<string[]>(),
  'config.rules': request(z.void()).returns<RuleEntry[]>(),
  /** What a rule would come to, before it is saved. */
  'config.previewRule': request(z.object({ draft, scope })).returns<Pick<RuleEntry, 'resolved' | 'warning'>>(),
  /** Returns the id of the saved rule. */
  'config.saveRule': request(z.object({ draft, scope, replaces: id.optional() })).returns<string>(),
  'config.removeRule': request(z.object({ id })).returns<void>(),
  /** The chosen folder, as a file of that scope would best spell it. Nothing, when the user cancels. */
  'config.pickFolder': request(z.object({ scope })).returns<string | undefined>(),
  'config.setup': request(z.void()).returns<SetupEntry[]>(),
  'config.tools': request(z.void()).returns<ToolEntry[]>(),
  /** `scope` is where a tool is switched off. Switching one on takes it out of every file. */
  'config.switchTool': request(z.object({ name: z.string().max(200), enabled: z.boolean(), scope })).returns<void>(),
  'config.trust': request(z.object({ ids: z.array(id) })).returns<void>(),
  /** Without ids, all trust in the project. */
  'config.revoke': request(z.object({ ids: z.array(id).optional() })).returns<void>(),
  'config.trustPrograms': request(z.object({ trusted: z.boolean() })).returns<void>(),
  /** Opens one of the settings files in the user's editor, and creates it first if need be. */
  'config.openFile': request(z.object({ file: z.string() })).returns<void>(),
};

export interface ConfigEvents {
  'config.changed': ConfigStatus;
}
