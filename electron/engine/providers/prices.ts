import type { Usage } from '#shared/model.ts';
import { isLoopback } from '../../base/loopback.ts';
import type { ModelConfig } from '../config/config.ts';
import type { Endpoint } from './endpoint.ts';

export const costAt = (price: NonNullable<ModelConfig['price']>, usage: Usage): number =>
  (usage.input * price.input +
    usage.output * price.output +
    usage.cacheRead * price.cacheRead +
    usage.cacheWrite * price.cacheWrite) /
  1e6;

/** What the bundled price list knows of a model, which is often nothing. It is large, so it loads only when asked. */
export async function lookUp(
  { url }: Endpoint,
  model: string,
  usage: Usage,
): Promise<{ cost?: number; contextWindow?: number }> {
  if (isLoopback(url)) return {};
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const tokens = {
    input_tokens: usage.input + usage.cacheRead + usage.cacheWrite,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };
  try {
    const provider = findProvider({ providerApiUrl: url.href });
    const found = calcPrice(tokens, model, provider && { providerId: provider.id });
    // A reseller has prices of its own, but the window is the model's.
    return { cost: provider && found?.total_price, contextWindow: found?.model.context_window };
  } catch {
    // It refuses counts that don't add up. The reply is worth more than its price.
    return {};
  }
}
