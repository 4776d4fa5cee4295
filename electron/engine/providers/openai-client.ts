import { OpenAI } from 'openai/client';
import type { ClientOptions } from './exchange.ts';

/** Takes nothing from the OPENAI_* variables, which would otherwise go to whichever service is called. */
export class OpenAiClient extends OpenAI {
  constructor(options: ClientOptions) {
    super({ ...options, adminAPIKey: null, organization: null, project: null });
    // No option keeps OPENAI_CUSTOM_HEADERS out of these.
    this._options.defaultHeaders = options.defaultHeaders;
  }
}
