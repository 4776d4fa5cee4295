import { Anthropic } from '@anthropic-ai/sdk/client';
import type { ClientOptions } from '../exchange.ts';

/** Takes nothing from the ANTHROPIC_* variables, which would otherwise go to whichever service is called. */
export class AnthropicClient extends Anthropic {
  constructor(options: ClientOptions) {
    // The SDK puts /v1 before each path.
    const baseURL = options.baseURL.replace(/\/v1$/, '');
    super({ ...options, baseURL, streamIdleTimeout: null, openTelemetry: false });
    // The SDK sends a bearer token. A gateway may still look for the older header.
    const sendsOlderHeader =
      options.defaultHeaders.authorization !== null && !/\.(anthropic\.com|api\.aws)$/.test(new URL(baseURL).hostname);
    // No option keeps ANTHROPIC_CUSTOM_HEADERS out of these, and the SDK's types leave the field out.
    Object.assign(Reflect.get(this, '_options') as object, {
      defaultHeaders: { ...(sendsOlderHeader && { 'x-api-key': options.apiKey }), ...options.defaultHeaders },
    });
  }
}
