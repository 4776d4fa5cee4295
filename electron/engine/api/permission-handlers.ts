import type { permissionRequests } from '#shared/api/permissions.ts';
import { addBan, removeBan } from '../config/rule-editing.ts';
import { refusedHosts } from '../permissions/refused-hosts.ts';
import { whyNeverMatches } from '../permissions/rule-faults.ts';
import { scopeOf } from '../permissions/rules.ts';
import { checkBan, listBans, rewordGrant, tryCall } from '../permissions/settings.ts';
import type { ProjectHandlers } from './handler.ts';

export const permissionHandlers: ProjectHandlers<typeof permissionRequests> = {
  'permissions.sandbox': (_, project) => project.workspace().gate.sandboxState(),
  'permissions.refusedHosts': async (_, project) =>
    refusedHosts(project.workspace().gate, await project.context.environment()),
  'permissions.try': (trial, project) =>
    tryCall(project.workspace().gate, project.root, trial, project.config.current.defaultMode),
  async 'permissions.setDefaultMode'({ mode }, { config }) {
    await config.edit('user', ['lathe', 'default_mode'], mode);
    if (config.current.defaultMode !== mode)
      throw new Error("That is saved as your default, but here the project's own crush.json sets another mode.");
  },
  'permissions.grants'(_, project) {
    const { grants, root, config, chats } = project;
    const { usesOf } = project.workspace().tools;
    const titles = new Map(chats.list().map((chat) => [chat.id, chat.title]));
    return grants.list().map((grant) => ({
      ...grant,
      scope: scopeOf(grant, root),
      chatTitle: grant.origin.kind === 'grant' ? titles.get(grant.origin.chatId ?? '') : undefined,
      warning: whyNeverMatches(grant, { root, config: config.current, usesOf }),
    }));
  },
  'permissions.changeGrant': ({ id, text }, project) => rewordGrant(project.grants, project.root, id, text),
  'permissions.revokeGrant': ({ id }, project) => project.grants.revoke(id),
  'permissions.bans': (_, project) => listBans(project.config.current.bans),
  'permissions.setBan'({ list, pattern, listed }, { config }) {
    if (!listed) return removeBan(config, list, pattern);
    checkBan(list, pattern.trim());
    return addBan(config, list, pattern.trim());
  },
  'permissions.activity': (_, project) => project.activity.list(),
  'permissions.clearActivity': (_, project) => project.activity.clear(),
};
