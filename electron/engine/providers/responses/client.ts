import { OpenAI } from 'openai/client';
import type { Client } from '../exchange.ts';
import { clientOptions, requestOptions, withoutVariables } from '../sdk.ts';

export const client: Client = (endpoint, request, connection) =>
  withoutVariables(() => new OpenAI(clientOptions(endpoint, connection))).request(requestOptions(request));
