import { existsSync } from 'node:fs';
import { join } from 'node:path';
import INSTRUCTIONS from '../../../../resources/prompts/system.md?raw';
import { displayPath } from '../../../base/paths.ts';
import type { Actor } from '../../permissions/effects.ts';
import { oldBashRuns } from '../../terminal/bash.ts';
import type { AgentServices } from '../services.ts';
import { readContextFiles, standingInstructions } from './context-files.ts';
import type { Skill } from './skills.ts';

const PLATFORM_NAMES: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macOS', win32: 'Windows', linux: 'Linux' };

const OLD_BASH =
  "Commands run in bash 3.2. Put no here-document, `case` or comment inside $(…): commit with `git commit -F - <<'EOF'`. " +
  'It has no `|&`, `&>>`, `declare -A`, `mapfile`, `${name,,}` or `**`.';

export function describeSurroundings(root: string): string {
  const now = new Date();
  const localDay = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const kind = existsSync(join(root, '.git')) ? ' (a git repository)' : '';
  return `Project: ${root}${kind}\nSystem: ${PLATFORM_NAMES[process.platform] ?? process.platform}\nDate: ${localDay}`;
}

const describeSkills = (root: string, skills: Skill[]) =>
  [
    '# Skills\nWhen a task fits one of these, view its SKILL.md first and follow it.',
    ...skills.map(
      ({ name, description, folder }) => `- ${name} (${displayPath(root, folder)}/SKILL.md): ${description}`,
    ),
  ].join('\n');

/** Built at the start of each turn. It stays the same, and so cached, for as long as the files and the date do. */
export async function buildSystemPrompt(
  services: AgentServices,
  actor: Actor,
): Promise<{ system: string; warnings: string[] }> {
  const { root, config, gate, masks, skills, environment } = services;
  const env = await environment();
  const [found] = await Promise.all([skills.find(env), gate.findSecrets(), masks.startTurn()]);
  const candidates = standingInstructions(root, env, config.current.contextPaths);
  const { files, warnings } = await readContextFiles(services, actor, candidates);
  const sections = [
    INSTRUCTIONS.trim(),
    `# Where you are\n${describeSurroundings(root)}`,
    oldBashRuns(env) === 'commands' && OLD_BASH,
    services.worktree?.description,
    found.skills.length > 0 && describeSkills(root, found.skills),
    ...files.map(({ name, text }) => `# Instructions from ${name}\n${text}`),
  ];
  return {
    system: masks.mask(actor.chatId, sections.filter(Boolean).join('\n\n').toWellFormed()),
    warnings: [...warnings, ...found.warnings],
  };
}
