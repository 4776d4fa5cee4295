// Settings that can never take effect, judged against the project's tools.
import { patternFault } from '#shared/command-pattern.ts';
import { code } from '#shared/rule-words.ts';
import type { Part } from '../config/parts.ts';
import { spellingFault, type WrittenRule } from '../config/rules.ts';
import { CRUSH_ONLY_TOOLS, toolsDerivedFrom } from '../config/tool-names.ts';
import { subjectFault, whyNeverMatches } from '../permissions/rule-faults.ts';
import type { Project } from './project.ts';

const toolNames = (project: Project) =>
  project
    .workspace()
    .tools.all()
    .map(({ name }) => name);

/** In lower case: those that are disabled by name, and those that the settings of their MCP server turn off. */
export function toolsThatAreOff(project: Project): string[] {
  const served = project.shown.mcp
    .catalog()
    .flatMap(({ fullName, enabled }) => (enabled ? [] : fullName.toLowerCase()));
  return [...new Set([...project.config.current.disabledTools, ...served])];
}

export function ruleWarning(project: Project, written: Omit<WrittenRule, 'at'>): string | undefined {
  const setting = {
    root: project.root,
    config: { ...project.config.current, disabledTools: toolsThatAreOff(project) },
    tools: toolNames(project),
    usesOf: project.workspace().tools.usesOf,
  };
  return spellingFault(written) ?? whyNeverMatches(written.rule, setting);
}

export function disabledToolWarning(project: Project, tool: string): string | undefined {
  if (tool.includes('*')) return 'Name each tool: there are no wildcards.';
  return CRUSH_ONLY_TOOLS.test(tool) ? undefined : subjectFault({ kind: 'tool', tool }, toolNames(project));
}

export function whyOffAnyway(project: Project, tool: string): string | undefined {
  const cause = project.config.current.disabledTools.find((off) => toolsDerivedFrom(off).includes(tool));
  return cause && `It is off for as long as ${code(cause)} is.`;
}

function faultOf(project: Project, part: Part): [what: string, fault: string | undefined] | undefined {
  if (part.kind === 'disabledTool') return [`Disabling ${code(part.name)}`, disabledToolWarning(project, part.value)];
  if (part.kind === 'ban') return [`The ban on ${code(part.value)}`, patternFault(part.value)];
  if (part.kind !== 'rule' || part.value.rule.effect !== 'deny') return undefined;
  return [`The deny rule for ${code(part.value.draft.text)}`, ruleWarning(project, part.value)];
}

/** What was written to forbid something, and does not. An allow rule that fails shows itself, as a refused call. */
export function idleRestrictions(project: Project): string[] {
  return project.config.parts.flatMap((part) => {
    const [what, fault] = faultOf(project, part) ?? [];
    return fault ? `${part.origin.file}: ${what} has no effect. ${fault}` : [];
  });
}
