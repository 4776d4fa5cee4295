// Where and how a provider serves one model.
import type { Endpoint } from './endpoint.ts';
import type { ModelFacts } from './model-catalog.ts';

export interface Route {
  /** Stored in each message's `replay`. */
  protocol: 'chat' | 'responses' | 'anthropic';
  endpoint: Endpoint;
  /** The model's id in a request. */
  model: string;
}

const OPENAI_MODEL = /^(gpt-(?!oss|3)|o\d|codex)/;

export function routeOf(endpoint: Endpoint, { id, route }: ModelFacts): Route {
  const { type, url } = endpoint;
  const at = (protocol: Route['protocol'], pathname = url.pathname, model = id): Route => {
    const moved = Object.assign(new URL(url), { pathname });
    return { protocol, model, endpoint: { ...endpoint, url: moved } };
  };
  const beside = (family: string) => url.pathname.replace(/\/(anthropic|openai)\/v1$/, `/${family}/v1`);

  if (route) {
    const { pathname } = new URL(route.baseUrl);
    return at(route.protocol, route.protocol === 'anthropic' ? `${pathname}/v1` : pathname);
  }
  if (type === 'bedrock') {
    // Crush saves the ids of Bedrock's older API, with a region before and a version after.
    const model = id.replace(/^(us|eu|au|ca|jp|in|apac|global)\.|(-\d{8})?-v\d(:\d+)?$/g, '');
    if (model.startsWith('anthropic.')) return at('anthropic', url.pathname, model);
    return at(OPENAI_MODEL.test(model.replace(/^openai\./, '')) ? 'responses' : 'chat', beside('openai'), model);
  }
  if (type === 'azure' && id.startsWith('claude')) return at('anthropic', beside('anthropic'));
  // The gateway caches a prompt and keeps thinking only over Claude's own protocol.
  if (type === 'anthropic' || (type === 'vercel' && id.startsWith('anthropic/'))) return at('anthropic');
  // With the type `openai`, people also reach proxies that serve other models, and those speak Chat Completions.
  const isOpenAi = url.hostname.endsWith('.openai.com') || OPENAI_MODEL.test(id);
  return at((type === 'openai' || type === 'azure') && isOpenAi ? 'responses' : 'chat');
}
