import { onTestFinished } from 'vitest';
import type { ProjectContext } from '#electron/base/context.ts';
import { ProjectConfig } from '#electron/engine/config/project-config.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { projectContext } from '#test/support/unit.ts';

export const pretty = (value: object) => JSON.stringify(value, null, 2);

export async function open(
  place: Scratch,
  { trust = false, ...more }: { trust?: boolean } & Partial<ProjectContext> = {},
) {
  const config = await ProjectConfig.open(projectContext(place, more), { trust });
  onTestFinished(() => config.close());
  return config;
}

export const subjects = (config: ProjectConfig, effect = 'allow') =>
  config.current.rules.filter((rule) => rule.effect === effect).map((rule) => rule.subject);

export const trustAll = (config: ProjectConfig) => config.trust(config.untrusted.map(({ id }) => id));
