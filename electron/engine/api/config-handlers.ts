import { existsSync } from 'node:fs';
import type { configRequests } from '#shared/api/config.ts';
import type { SetupEntry } from '#shared/config.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import {
  disableTool,
  enableTool,
  filesDisabling,
  refuseIfTeamDisables,
  originFor,
  removeRule,
  saveRule,
} from '../config/rule-editing.ts';
import { ruleFrom, type WrittenRule } from '../config/rules.ts';
import { setupEntries } from '../config/setup-entries.ts';
import { setToolEnabled } from '../mcp/edits.ts';
import type { Project } from '../project/project.ts';
import {
  disabledToolWarning,
  idleRestrictions,
  ruleWarning,
  toolsThatAreOff,
  whyOffAnyway,
} from '../project/rule-warnings.ts';
import { listCommands } from '../workspace/own-commands.ts';
import { openFile } from './change-handlers.ts';
import { capability, type ProjectHandlers } from './handler.ts';

function examine(project: Project, written: Omit<WrittenRule, 'at'>) {
  const { subject } = written.rule;
  return { resolved: 'path' in subject ? subject.path : undefined, warning: ruleWarning(project, written) };
}

export const configHandlers: ProjectHandlers<typeof configRequests> = {
  'config.status': (_, project) => project.config.status,
  'config.idleRestrictions': (_, project) => idleRestrictions(project),

  'config.rules'(_, project) {
    const parts = project.config.parts.filter((part) => part.kind === 'rule');
    return [...new Map(parts.map((part) => [part.name, part])).values()].map((part) => ({
      ...part.value.draft,
      ...examine(project, part.value),
      id: part.value.rule.id,
      origin: part.origin,
      waitsForTrust: !project.config.isTrusted(part),
    }));
  },
  'config.previewRule': ({ draft, scope }, project) =>
    examine(project, ruleFrom(draft, originFor(project.config, scope), project.config.lookup)),
  'config.saveRule': ({ draft, scope, replaces }, project) => saveRule(project.config, draft, scope, replaces),
  'config.removeRule': ({ id }, project) => removeRule(project.config, id),

  async 'config.pickFolder'({ scope }, project) {
    const { root, home } = project.config.lookup;
    const folder = await capability(project, 'pickFolder')(root);
    if (folder === undefined) return undefined;
    // In the user's file a relative path would apply in every project.
    if (scope === 'project' && isInside(root, folder)) return displayPath(root, folder);
    return isInside(home, folder) ? `~/${displayPath(home, folder)}`.replace(/\/\.$/, '') : folder;
  },

  async 'config.setup'(_, project) {
    const commands = (await listCommands(project.shown)).map(({ name, hint, description, file }): SetupEntry => {
      return { kind: 'command', name: `/${name} ${hint}`.trim(), detail: description, file, waitsForTrust: false };
    });
    return [...setupEntries(project.config), ...commands];
  },

  'config.tools'(_, project) {
    const { tools, mcp } = project.shown;
    const own = tools.all().filter(({ name }) => !name.startsWith('mcp_'));
    const served = mcp.catalog().map(({ fullName, description }) => ({ name: fullName, description }));
    const known = [...own, ...served].map(({ name, description }) => ({
      name,
      description,
      warning: filesDisabling(project.config, name).length > 0 ? undefined : whyOffAnyway(project, name),
    }));
    const off = toolsThatAreOff(project);
    const absent = off
      .filter((tool) => !known.some(({ name }) => name.toLowerCase() === tool))
      .map((name) => ({ name, description: '', warning: disabledToolWarning(project, name) }));
    return [...known, ...absent].map((tool) => ({
      ...tool,
      isOff: off.includes(tool.name.toLowerCase()),
      disabledBy: filesDisabling(project.config, tool.name),
    }));
  },
  'config.switchTool'({ name, enabled, scope }, project) {
    if (!enabled) return disableTool(project.config, name, scope);
    if (scope === 'user') refuseIfTeamDisables(project.config, name);
    const served = project.shown.mcp.catalog().find(({ fullName }) => fullName === name);
    return served ? setToolEnabled(project.config, served, true) : enableTool(project.config, name);
  },

  'config.trust': ({ ids }, project) => project.config.trust(ids),
  'config.revoke': ({ ids }, project) => project.config.revoke(ids),
  'config.trustPrograms': ({ trusted }, project) => project.config.trustPrograms(trusted),

  async 'config.openFile'({ file }, project) {
    const origin = project.config.lookup.origins.find((each) => each.file === file);
    if (!origin) throw new Error(`${file} is not one of this project's settings files.`);
    if (!existsSync(file)) await project.config.rewrite(origin, (text) => text || '{}\n');
    await openFile(project, project.root, file);
  },
};
