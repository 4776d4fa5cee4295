import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import type { Client } from '../exchange.ts';
import { clientOptions, requestOptions, withoutVariables } from '../sdk.ts';

export const client: Client = (endpoint, request, connection) => {
  const { key, url } = endpoint;
  const options = clientOptions(endpoint, connection);
  // The SDK sends a bearer token. A gateway may still look for the older header.
  const olderHeader = key && !url.hostname.endsWith('.anthropic.com') && { 'x-api-key': key.value };
  const defaultHeaders = { ...olderHeader, ...options.defaultHeaders };
  return withoutVariables(
    () => new BaseAnthropic({ ...options, defaultHeaders, streamIdleTimeout: null, openTelemetry: false }),
  ).request(requestOptions(request));
};
