import type { mcpRequests } from '#shared/api/mcp.ts';
import { refuseIfTeamDisables } from '../config/rule-editing.ts';
import { draftOf, entryOf, settingsOf } from '../mcp/draft.ts';
import { addServers, removeServer, setEnabled, setToolEnabled, untrustedNames, updateServer } from '../mcp/edits.ts';
import { parsePasted } from '../mcp/paste.ts';
import type { ProjectHandlers } from './handler.ts';

export const mcpHandlers: ProjectHandlers<typeof mcpRequests> = {
  'mcp.status': (_, project) => project.shown.mcp.status(),
  'mcp.untrusted': (_, project) => untrustedNames(project.config),
  'mcp.log': ({ name }, project) => project.shown.mcp.get(name).log,
  'mcp.restart': ({ name }, project) => project.shown.mcp.get(name).start(),
  'mcp.signIn': ({ name }, project) => project.shown.mcp.get(name).signIn(),
  'mcp.cancelSignIn': ({ name }, project) => project.shown.mcp.get(name).cancelSignIn(),
  'mcp.signOut': ({ name }, project) => project.shown.mcp.get(name).signOut(),
  'mcp.draft': ({ name }, project) => draftOf(name, project.shown.mcp.get(name).settings),
  'mcp.test'({ scope, draft }, project) {
    const { mcp } = project.shown;
    return mcp.test(draft.name, settingsOf(draft, scope ?? mcp.get(draft.name).settings.origin.scope));
  },
  'mcp.add': ({ scope, draft }, project) => addServers(project.config, scope, [[draft.name.trim(), entryOf(draft)]]),
  'mcp.update': ({ shown, draft }, project) => updateServer(project.config, shown, draft),
  async 'mcp.paste'({ scope, text }, project) {
    const { entries, ignoredKeys } = parsePasted(text);
    await addServers(project.config, scope, entries);
    return { added: entries.map(([name]) => name), ignoredKeys };
  },
  'mcp.remove': ({ name }, project) => removeServer(project.config, project.shown.mcp.get(name)),
  'mcp.setEnabled': ({ name, enabled }, project) => setEnabled(project.config, project.shown.mcp.get(name), enabled),
  'mcp.setToolEnabled'({ name, tool, enabled }, project) {
    const entry = project.shown.mcp.catalog().find((known) => known.server.name === name && known.name === tool);
    if (!entry) throw new Error(`"${name}" no longer has the tool "${tool}".`);
    if (enabled) refuseIfTeamDisables(project.config, entry.fullName);
    return setToolEnabled(project.config, entry, enabled);
  },
};
