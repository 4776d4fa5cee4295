import type { Handlers, Request } from '#shared/api/define.ts';
import type { Capabilities } from '../../base/context.ts';
import type { Project } from '../project/project.ts';

export type ProjectHandlers<Requests extends Record<string, Request>> = Handlers<Requests, Project>;

/** For a request that only a front end with this capability has reason to make. */
export function capability<Name extends keyof Capabilities>(
  { context }: Project,
  name: Name,
): NonNullable<Capabilities[Name]> {
  const found = context.capabilities[name];
  if (!found) throw new Error('That needs the window.');
  return found;
}
