import {
  auth,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  refreshAuthorization,
} from '@modelcontextprotocol/sdk/client/auth.js';
import { OAuthError, ServerError, TemporarilyUnavailableError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { Fetch } from '../../../base/http.ts';
import { logError } from '../../../base/log.ts';
import { isLoopback } from '../../../base/loopback.ts';
import type { Callback } from '../callback.ts';
import type { Challenge } from '../connection.ts';
import type { Credentials } from '../credentials.ts';

const REQUEST_MS = 30_000;

/** What a sign-in leaves behind. Keeping `discovery` means a refresh token goes only to the server that issued it. */
export interface Grant {
  client: OAuthClientInformationMixed;
  tokens: OAuthTokens;
  discovery: OAuthDiscoveryState;
}

export interface SignInRequest {
  url: URL;
  challenge: Challenge;
  /** For an authorisation server that does not register clients by itself. */
  client?: OAuthClientInformationMixed;
  callback: Callback;
  fetch: Fetch;
  openInBrowser(url: string): Promise<void>;
  signal: AbortSignal;
}

function requireSecure(url: URL): URL {
  if (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url))) return url;
  throw new Error(`Signing in needs https, and this server points to ${url.protocol}//${url.host}.`);
}

/** Refuses plain HTTP, and limits each request's time. */
const secured =
  (fetch: Fetch, ...signals: AbortSignal[]): Fetch =>
  async (url, init) => {
    const signal = AbortSignal.any([...signals, AbortSignal.timeout(REQUEST_MS)]);
    const response = await fetch(requireSecure(new URL(url)), { ...init, signal });
    // The SDK reads an OAuth error only from the global Response class, and undici has its own.
    return response.ok ? response : new Response(response.body, response);
  };

/** A client that was registered for Crush comes back to `localhost`. Only its server knows, by refusing the other name. */
async function acceptedPage(page: URL, fetch: Fetch): Promise<URL> {
  const forCrush = new URL(page);
  forCrush.searchParams.set('redirect_uri', page.searchParams.get('redirect_uri')!.replace('127.0.0.1', 'localhost'));
  const isRefused = async (url: URL) => {
    const response = await fetch(url, { redirect: 'manual' });
    await response.body?.cancel();
    return response.status >= 400;
  };
  try {
    return (await isRefused(page)) && !(await isRefused(forCrush)) ? forCrush : page;
  } catch (error) {
    // The browser may reach what this process cannot.
    logError('Trying the sign-in page', error);
    return page;
  }
}

/** The authorisation code flow with PKCE. It registers anew each time, since the callback's port changes. */
export async function authorize(request: SignInRequest): Promise<Grant> {
  const { callback } = request;
  let { client } = request;
  let discovery: OAuthDiscoveryState | undefined;
  let tokens: OAuthTokens | undefined;
  let verifier = '';
  let redirectUrl = callback.url;
  const fetchFn = secured(request.fetch, request.signal);
  const provider: OAuthClientProvider = {
    get redirectUrl() {
      return redirectUrl;
    },
    clientMetadata: {
      client_name: 'Lathe',
      redirect_uris: [callback.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => callback.state,
    clientInformation: () => client,
    saveClientInformation: (saved) => void (client = saved),
    discoveryState: () => discovery,
    saveDiscoveryState: (saved) => void (discovery = saved),
    tokens: () => undefined,
    saveTokens: (saved) => void (tokens = saved),
    codeVerifier: () => verifier,
    saveCodeVerifier: (saved) => void (verifier = saved),
    async redirectToAuthorization(first) {
      const page = request.client ? await acceptedPage(requireSecure(first), fetchFn) : requireSecure(first);
      redirectUrl = page.searchParams.get('redirect_uri') ?? redirectUrl;
      await request.openInBrowser(page.href);
    },
  };
  const options = { serverUrl: request.url, ...request.challenge, fetchFn };
  await auth(provider, options);
  await auth(provider, { ...options, authorizationCode: await callback.code });
  if (!client || !tokens || !discovery) throw new Error('The authorisation server gave no token.');
  return { client, tokens, discovery };
}

/** A refresh token may work only once, so requests and windows that need the same renewal share it. */
const renewals = new Map<string, Promise<string | undefined>>();

/** A token in place of the one that was refused, or nothing when the user has to sign in again. */
export function renewToken(credentials: Credentials, refused: string, fetch: Fetch): Promise<string | undefined> {
  const renewal =
    renewals.get(credentials.key) ??
    refresh(credentials, refused, fetch).finally(() => renewals.delete(credentials.key));
  renewals.set(credentials.key, renewal);
  return renewal;
}

async function refresh(credentials: Credentials, refused: string, fetch: Fetch): Promise<string | undefined> {
  const grant = await credentials.read();
  if (grant?.tokens.access_token !== refused) return grant?.tokens.access_token;
  if (!grant.tokens.refresh_token) return undefined;
  try {
    const tokens = await refreshAuthorization(grant.discovery.authorizationServerUrl, {
      metadata: grant.discovery.authorizationServerMetadata,
      resource: grant.discovery.resourceMetadata?.resource,
      clientInformation: grant.client,
      refreshToken: grant.tokens.refresh_token,
      fetchFn: secured(fetch),
    });
    // The user may have signed out meanwhile.
    if (!(await credentials.read())) return undefined;
    await credentials.write({ ...grant, tokens });
    return tokens.access_token;
  } catch (error) {
    const isTemporary = error instanceof ServerError || error instanceof TemporarilyUnavailableError;
    if (isTemporary || !(error instanceof OAuthError)) throw error;
    await credentials.delete();
    return undefined;
  }
}
