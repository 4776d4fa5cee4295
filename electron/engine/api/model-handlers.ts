import type { modelRequests } from '#shared/api/models.ts';
import type { Project } from '../project/project.ts';
import { modelStatus, providerOverview } from '../providers/overview.ts';
import { ProviderSetup } from '../providers/setup.ts';
import type { ProjectHandlers } from './handler.ts';

const setup = ({ config, context }: Project) => new ProviderSetup(config, context);

export const modelHandlers: ProjectHandlers<typeof modelRequests> = {
  'models.status': (_, project) => modelStatus(project.config, project.context),
  'models.providers': (_, project) => providerOverview(project.config, project.context),
  'models.list': (draft, project) => setup(project).list(draft),
  'models.test': ({ draft, model }, project) => setup(project).test(draft, model),
  'models.save': ({ draft, model }, project) => setup(project).save(draft, model),
  'models.select': ({ role, choice }, project) => setup(project).select(role, choice),
  'models.remember': (choice, project) => setup(project).remember(choice),
  'models.forgetKey': ({ id }, project) => setup(project).forgetKey(id),
  'models.remove': ({ id }, project) => setup(project).remove(id),
};
