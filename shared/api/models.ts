import { z } from 'zod';
import type { ModelOption, ModelStatus, ProviderOverview } from '../providers.ts';
import { request } from './define.ts';

const name = z.string().trim().min(1).max(300);
const choice = z.object({ provider: name, model: name, effort: name.optional() });
const draft = z.object({
  id: name.optional(),
  type: z.enum(['openai-compat', 'openai', 'anthropic']).optional(),
  baseUrl: z.string().trim().max(2000, 'The address is too long.').optional(),
  key: z.string().trim().max(10_000, 'That is too long to be a key.').optional(),
});

/** A key crosses once, from the field in which it is typed. Nothing sends one back. */
export const modelRequests = {
  'models.status': request(z.void()).returns<ModelStatus>(),
  'models.providers': request(z.void()).returns<ProviderOverview>(),
  /** Asks the service. */
  'models.list': request(draft).returns<ModelOption[]>(),
  /** Sends the model one short message. */
  'models.test': request(z.object({ draft, model: name })).returns<void>(),
  /** Saves the provider, its key and the model, which becomes the default if there is none. */
  'models.save': request(z.object({ draft, model: name })).returns<void>(),
  /** Without a choice, the role is left empty. */
  'models.select': request(z.object({ role: z.enum(['large', 'small']), choice: choice.optional() })).returns<void>(),
  /** Keeps what the service's list said of a model, for chats that go on using it. */
  'models.remember': request(choice).returns<void>(),
  'models.forgetKey': request(z.object({ id: name })).returns<void>(),
  'models.remove': request(z.object({ id: name })).returns<void>(),
};

export interface ModelEvents {}
