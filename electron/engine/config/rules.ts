// Between the rules as a file spells them and the rules that the gate takes.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import type { FileOrigin, RuleDraft } from '#shared/config.ts';
import type { Json } from '#shared/json.ts';
import type { Rule, RuleSubject } from '#shared/permissions.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';
import type { Lookup } from './lookup.ts';
import type { Settings } from './schema.ts';
import { toolName } from './tool-names.ts';

export interface WrittenRule {
  rule: Rule;
  draft: RuleDraft;
  origin: FileOrigin;
  at: JSONPath;
  /** A link in the project takes its path out of the project. */
  escapes: boolean;
}

export interface ResolvedPath {
  path: string;
  /** A link in the project takes it out of the project. */
  escapes: boolean;
}

function passesThrough(root: string, path: string): boolean {
  const parent = dirname(path);
  return parent !== path && (isInside(root, resolvePath(root, parent)) || passesThrough(root, parent));
}

/** Pasted text can hold no-break spaces and decomposed accents. They count only where a file really has such a name. */
export function resolveWritten(written: string, base: string, lookup: Lookup): ResolvedPath {
  const resolved = resolveExactly(written, base, lookup);
  const plain = written.normalize().replace(/\p{Zs}/gu, ' ');
  return plain === written || existsSync(resolved.path) ? resolved : resolveExactly(plain, base, lookup);
}

function resolveExactly(written: string, base: string, { root, home }: Lookup): ResolvedPath {
  const path = written
    .trim()
    // As a file manager copies it, a shell escapes it, or a colleague on Windows writes it.
    .replace(/^(["'])(.*)\1$/, '$2')
    .replaceAll('\\ ', ' ')
    .replaceAll('\\', '/')
    .replace(/^(~|\$HOME|\$\{HOME\})(?=$|\/)/, () => home)
    .replace(/(?<=^|\/)\*\*$/, '.');
  const asWritten = resolve(base, path);
  try {
    const real = resolvePath(base, path);
    return { path: real, escapes: real !== asWritten && !isInside(root, real) && passesThrough(root, asWritten) };
  } catch (error) {
    // A loop of links, or no path at all: no call can reach it either.
    ignoreSystemError(error);
    return { path: asWritten, escapes: false };
  }
}

/** What shows only in a path as it is typed. Backticks mark code. */
export function spellingFault({ draft, rule: { subject } }: Pick<WrittenRule, 'draft' | 'rule'>): string | undefined {
  if (!('path' in subject)) return undefined;
  const text = draft.text.trim();
  if (/^["']?(\$(?!HOME\b|\{HOME\})|%\w+%|~[^/\\"'])/.test(text)) return 'Only `~` and `$HOME` expand in a path.';
  if (process.platform !== 'win32' && /^["']?[a-z]:[/\\]/i.test(text)) return 'This is a path on Windows.';
  if (subject.kind === 'path' && subject.tool === 'bash' && /^[^/\\]+ /.test(text) && !existsSync(subject.path)) {
    return `There is no such folder. A command goes under \`lathe.${draft.effect}.commands\`.`;
  }
  return undefined;
}

/** A pasted address means its host. */
const hostOf = (written: string) =>
  (written.includes('://') ? URL.parse(written.trim())?.host : undefined) ??
  written.trim().toLowerCase().replace(/\/$/, '');

export function ruleFrom(draft: RuleDraft, origin: FileOrigin, lookup: Lookup): Omit<WrittenRule, 'at'> {
  const { effect, kind, text } = draft;
  const tool = toolName(draft.tool);
  const base = origin.scope === 'user' ? lookup.root : dirname(origin.file);
  const resolved = kind === 'path' || kind === 'writable' ? resolveWritten(text, base, lookup) : undefined;
  const subject: RuleSubject = resolved
    ? { ...(kind === 'writable' ? { kind } : { kind: 'path', tool }), path: resolved.path }
    : kind === 'command'
      ? { kind, pattern: text.trim() }
      : kind === 'host' || kind === 'connect'
        ? { kind, host: hostOf(text) }
        : { kind: 'tool', tool };
  const id = `file:${JSON.stringify([origin.file, effect, kind, tool, text])}`;
  return { rule: { id, effect, subject, origin }, draft, origin, escapes: resolved?.escapes ?? false };
}

const SANDBOX_LISTS = { connect: 'hosts', writable: 'writable' } as const;

export function rulesOf(settings: Settings, origin: FileOrigin, lookup: Lookup): WrittenRule[] {
  const rules: WrittenRule[] = [];
  const add = (at: JSONPath, draft: RuleDraft) => {
    // An empty path would otherwise mean the whole project.
    if (draft.kind === 'tool' || /[^\s"']/.test(draft.text)) rules.push({ ...ruleFrom(draft, origin, lookup), at });
  };
  for (const [tool, paths] of Object.entries(settings.allow ?? {})) {
    paths.forEach((text, index) => add(['allow', tool, index], { effect: 'allow', kind: 'path', tool, text }));
  }
  settings.permissions?.allowed_tools?.forEach((tool, index) =>
    add(['permissions', 'allowed_tools', index], { effect: 'allow', kind: 'tool', tool, text: '' }),
  );
  for (const effect of ['allow', 'deny'] as const) {
    for (const kind of ['command', 'host'] as const) {
      const list = `${kind}s` as const;
      settings.lathe?.[effect]?.[list]?.forEach((text, index) =>
        add(['lathe', effect, list, index], { effect, kind, tool: '', text }),
      );
    }
  }
  for (const kind of ['connect', 'writable'] as const) {
    settings.lathe?.sandbox?.[SANDBOX_LISTS[kind]]?.forEach((text, index) =>
      add(['lathe', 'sandbox', SANDBOX_LISTS[kind], index], { effect: 'allow', kind, tool: '', text }),
    );
  }
  settings.lathe?.deny?.paths?.forEach((entry, index) => {
    const { tool, path } = typeof entry === 'string' ? { tool: '*', path: entry } : entry;
    add(['lathe', 'deny', 'paths', index], { effect: 'deny', kind: 'path', tool, text: path });
  });
  return rules;
}

/** The list that a rule belongs in, and its entry there. */
export function spell({ effect, kind, tool, text }: RuleDraft): { list: JSONPath; entry: Json } {
  if (kind === 'command' || kind === 'host') return { list: ['lathe', effect, `${kind}s`], entry: text };
  if (kind === 'connect' || kind === 'writable') {
    if (effect === 'deny') throw new Error("The sandbox's lists only allow.");
    return { list: ['lathe', 'sandbox', SANDBOX_LISTS[kind]], entry: text };
  }
  if (kind === 'tool') {
    return { list: effect === 'allow' ? ['permissions', 'allowed_tools'] : ['disabled_tools'], entry: tool };
  }
  if (effect === 'allow') return { list: ['allow', tool], entry: text };
  return { list: ['lathe', 'deny', 'paths'], entry: tool === '*' ? text : { tool, path: text } };
}
