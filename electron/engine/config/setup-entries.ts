import type { SetupEntry } from '#shared/config.ts';
import { visible } from '#shared/visible.ts';
import type { Part } from './parts.ts';
import type { ProjectConfig } from './project-config.ts';

function describe(part: Part): Pick<SetupEntry, 'kind' | 'name' | 'detail'> | undefined {
  if (part.kind !== 'hook') return undefined;
  const { event, matcher, name, command } = part.value;
  return { kind: 'hook', name: [name, event, matcher].filter(Boolean).join(' · '), detail: command };
}

export function setupEntries(config: ProjectConfig): SetupEntry[] {
  return config.parts.flatMap((part) => {
    const entry = describe(part);
    if (!entry) return [];
    const [name, detail] = [visible(entry.name), visible(entry.detail)];
    return { ...entry, name, detail, file: part.origin.file, waitsForTrust: !config.isTrusted(part) };
  });
}
