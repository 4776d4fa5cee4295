import type { permissionRequests } from '#shared/api/permissions.ts';
import { whyNeverMatches } from '../permissions/rule-faults.ts';
import { scopeOf } from '../permissions/rules.ts';
import { changedBans, listBans, rewordGrant, tryCall } from '../permissions/settings.ts';
import type { Handlers } from './handler.ts';

export const permissionHandlers: Handlers<typeof permissionRequests> = {
  'permissions.sandbox': (_input, { project }) => project.gate.sandboxState(),
  'permissions.try': (trial, { project }) => tryCall(project.gate, project.root, trial),
  'permissions.grants': (_input, { project: { gate, root, config, chats } }) => {
    const titles = new Map(chats.list().map((chat) => [chat.id, chat.title]));
    return gate.grants.list().map((grant) => ({
      ...grant,
      scope: scopeOf(grant, root),
      chatTitle: grant.origin.kind === 'grant' ? titles.get(grant.origin.chatId ?? '') : undefined,
      warning: whyNeverMatches(grant, { root, config: config.current }),
    }));
  },
  'permissions.changeGrant': ({ id, text }, { project }) => rewordGrant(project.gate, project.root, id, text),
  'permissions.revokeGrant': ({ id }, { project }) => project.gate.grants.revoke(id),
  'permissions.bans': (_input, { project }) => listBans(project.config.current.bans),
  'permissions.setBan': ({ list, pattern, listed }, { project: { config } }) =>
    config.edit('user', ['lathe', 'bans', list], changedBans(config.current.bans, list, pattern.trim(), listed)),
  'permissions.activity': (_input, { project }) => project.gate.activity.list(),
  'permissions.clearActivity': (_input, { project }) => project.gate.activity.clear(),
};
