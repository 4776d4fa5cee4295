import type { SetupEntry } from '#shared/config.ts';
import { countOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import { isSecretName } from '../../base/known-secrets.ts';
import { displayPath } from '../../base/paths.ts';
import { overriddenBy } from './crushrc/overrides.ts';
import { formatOf } from './lookup.ts';
import type { Part } from './parts.ts';
import type { ProjectConfig } from './project-config.ts';

type Description = Pick<SetupEntry, 'kind' | 'name' | 'detail'>;

function describeScript(script: Part, config: ProjectConfig): Description {
  const { files, parts, lookup } = config;
  const file = files.find(({ origin }) => origin === script.origin);
  if (!file || !config.isTrusted(script)) return { kind: 'script', name: 'Not run', detail: '' };
  const count = parts.filter((part) => part.origin === script.origin && part !== script).length;
  const overrides = overriddenBy(file, files).map(
    (other) =>
      `It overrides ${other.keys.join(', ')} of ${other.origin.scope === 'user' ? 'your crush.json' : displayPath(lookup.root, other.origin.file)}.`,
  );
  return { kind: 'script', name: file.problem ? 'Failed' : countOf(count, 'setting'), detail: overrides.join(' ') };
}

function describe(part: Part, config: ProjectConfig): Description | undefined {
  if (part.kind === 'script') return describeScript(part, config);
  if (part.kind === 'hook') {
    const { event, matcher, condition, name, command } = part.value;
    return { kind: 'hook', name: [name, event, matcher, condition].filter(Boolean).join(' · '), detail: command };
  }
  if (part.kind === 'variable') {
    const isHidden = isSecretName(part.name) && !part.value.startsWith('$');
    return { kind: 'variable', name: part.name, detail: isHidden ? '(hidden)' : part.value };
  }
  if (part.kind !== 'mcp' || formatOf(part.origin.file) !== '.mcp.json' || !part.needsTrust) return undefined;
  const { command, args = [], url = '' } = part.value;
  return { kind: 'server', name: part.name, detail: command ? [command, ...args].join(' ') : url };
}

export function setupEntries(config: ProjectConfig): SetupEntry[] {
  return config.parts.flatMap((part) => {
    const entry = describe(part, config);
    if (!entry) return [];
    const [name, detail] = [visible(entry.name), visible(entry.detail)];
    return { ...entry, name, detail, file: part.origin.file, waitsForTrust: !config.isTrusted(part) };
  });
}
