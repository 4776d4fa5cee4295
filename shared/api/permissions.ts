import { z } from 'zod';
import { type ActivityEntry, MODES, type Rule, type SandboxState, type Span, type Verdict } from '../permissions.ts';
import { request } from './define.ts';

const TRIAL_TOOLS = ['bash', 'view', 'edit', 'write', 'fetch'] as const;

/** A call to judge without making it. `text` is its command, path or URL, and `folder` where a command starts. */
const trialSchema = z.object({
  tool: z.enum(TRIAL_TOOLS),
  text: z.string().min(1),
  folder: z.string().optional(),
  mode: z.enum(MODES).optional(),
});
export type Trial = z.infer<typeof trialSchema>;

export interface TrialResult extends Verdict {
  marks: Span[];
  sandboxed: boolean;
  /** What "Allow all" would cover by default. */
  offer?: string;
}

export interface GrantEntry extends Rule {
  /** In words. Backticks mark code. */
  scope: string;
  chatTitle?: string;
  /** Why it can never match. */
  warning?: string;
}

export interface BanList {
  groups: { title: string; instead: string; bans: { name: string; lifted: boolean }[] }[];
  added: string[];
  lifted: string[];
}

export const permissionRequests = {
  'permissions.sandbox': request(z.void()).returns<SandboxState>(),
  /** Those that the sandbox refused lately, and would still ask about, as a rule would name them. */
  'permissions.refusedHosts': request(z.void()).returns<string[]>(),
  'permissions.try': request(trialSchema).returns<TrialResult>(),
  /** Saves it in the user's own file. */
  'permissions.setDefaultMode': request(z.object({ mode: z.enum(MODES) })).returns<void>(),
  'permissions.grants': request(z.void()).returns<GrantEntry[]>(),
  /** `text` replaces the grant's pattern, path, host or tool. */
  'permissions.changeGrant': request(z.object({ id: z.string(), text: z.string() })).returns<void>(),
  'permissions.revokeGrant': request(z.object({ id: z.string() })).returns<void>(),
  'permissions.bans': request(z.void()).returns<BanList>(),
  /** Puts a pattern on, or takes it off, the user's own list of added or lifted bans. */
  'permissions.setBan': request(
    z.object({ list: z.enum(['add', 'lift']), pattern: z.string(), listed: z.boolean() }),
  ).returns<void>(),
  'permissions.activity': request(z.void()).returns<ActivityEntry[]>(),
  'permissions.clearActivity': request(z.void()).returns<void>(),
};

export interface PermissionEvents {
  'permissions.changed': 'grants' | 'activity';
}
