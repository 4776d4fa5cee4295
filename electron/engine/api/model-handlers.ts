import type { modelRequests } from '#shared/api/models.ts';
import { modelStatus, providerOverview } from '../providers/overview.ts';
import { ProviderSetup } from '../providers/setup.ts';
import type { Caller, Handlers } from './handler.ts';

const setup = ({ project, host }: Caller) => new ProviderSetup(project.config, host);

export const modelHandlers: Handlers<typeof modelRequests> = {
  'models.status': (_, { project }) => modelStatus(project.config.current),
  'models.providers': (_, { project, host }) => providerOverview(project.config, host),
  'models.list': (draft, caller) => setup(caller).list(draft),
  'models.test': ({ draft, model }, caller) => setup(caller).test(draft, model),
  'models.save': ({ draft, model }, caller) => setup(caller).save(draft, model),
  'models.select': ({ role, choice }, caller) => setup(caller).select(role, choice),
  'models.remember': (choice, caller) => setup(caller).remember(choice),
  'models.forgetKey': ({ id }, caller) => setup(caller).forgetKey(id),
  'models.remove': ({ id }, caller) => setup(caller).remove(id),
};
