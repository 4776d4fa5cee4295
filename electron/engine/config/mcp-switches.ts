import { z } from 'zod';
import type { ProjectContext } from '../../base/context.ts';
import { Preference } from '../store/preferences.ts';
import type { Part } from './parts.ts';

const switchSchema = z.object({
  server: z.string(),
  /** Without it, the switch is for the whole server. */
  tool: z.object({ name: z.string(), fullName: z.string() }).optional(),
  isOn: z.boolean(),
});
type Switch = z.infer<typeof switchSchema>;

function withSwitch(part: Part, { server, tool, isOn }: Switch): Part {
  if (part.kind !== 'mcp' || part.name !== server || (isOn && part.origin.scope === 'user')) return part;
  const value = { ...part.value, disabled_tools: part.value.disabled_tools ?? [] };
  if (!tool) value.disabled = isOn ? undefined : true;
  else if (!isOn) value.disabled_tools = [...value.disabled_tools, tool.name];
  else {
    value.disabled_tools = value.disabled_tools.filter((listed) => listed !== tool.name && listed !== tool.fullName);
    if (value.enabled_tools?.length) value.enabled_tools = [...value.enabled_tools, tool.name];
  }
  return { ...part, value };
}

/**
 * What the user has turned on or off for themselves in one project. It is kept in the store, because the project's
 * files are the team's, and the user's own file holds for every project. "On" lifts only the project's limits.
 */
export class McpSwitches {
  readonly #saved: Preference<Switch[]>;
  readonly #onChange: () => void;

  constructor({ database, projectRoot }: ProjectContext, onChange: () => void) {
    this.#saved = new Preference(database, `mcp-switches:${projectRoot}`, z.array(switchSchema));
    this.#onChange = onChange;
  }

  applyTo(parts: Part[]): Part[] {
    const switches = this.#saved.get() ?? [];
    return parts.map((part) => switches.reduce(withSwitch, part));
  }

  /** With `undefined`, the files decide again. */
  set({ server, tool }: Omit<Switch, 'isOn'>, isOn: boolean | undefined): void {
    const others = (this.#saved.get() ?? []).filter((each) => each.server !== server || each.tool?.name !== tool?.name);
    this.#saved.set(isOn === undefined ? others : [...others, { server, tool, isOn }]);
    this.#onChange();
  }
}
