// An MCP server that wants a token, and a strict authorisation server on another origin that issues them.
import { createHash, randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { startSite } from './site.ts';

const reply = (response: ServerResponse, body: object, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

export async function startProtectedServer() {
  const clients = new Map<string, string[]>();
  const codes = new Map<string, URLSearchParams>();
  /** Each token, with its scope. */
  const accessTokens = new Map<string, string>();
  const refreshTokens = new Map<string, string>();
  const state = { refreshes: 0, scope: 'read', metadata: {} };

  function redeem(form: URLSearchParams) {
    if (form.get('resource') !== url) return undefined;
    const [code, refreshToken] = [form.get('code') ?? '', form.get('refresh_token') ?? ''];
    const [asked, scope] = [codes.get(code), refreshTokens.get(refreshToken)];
    if (refreshTokens.delete(refreshToken)) return (state.refreshes++, scope);
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    return codes.delete(code) && asked?.get('code_challenge') === challenge ? asked.get('scope') : undefined;
  }

  const issuer = await startSite(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, issuer.url);
    if (pathname === '/register') {
      const client = { ...((await json(request)) as { redirect_uris: string[] }), client_id: randomUUID() };
      clients.set(client.client_id, client.redirect_uris);
      return reply(response, client, 201);
    }
    if (pathname === '/authorize') {
      const back = query.get('redirect_uri')!;
      if (!clients.get(query.get('client_id')!)?.includes(back))
        return reply(response, { error: 'invalid_client' }, 400);
      const code = randomUUID();
      codes.set(code, query);
      return response.writeHead(302, { location: `${back}?code=${code}&state=${query.get('state')}` }).end();
    }
    if (pathname === '/token') {
      const scope = redeem(new URLSearchParams(await text(request)));
      if (!scope) return reply(response, { error: 'invalid_grant' }, 400);
      const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), token_type: 'Bearer' };
      accessTokens.set(tokens.access_token, scope);
      refreshTokens.set(tokens.refresh_token, scope);
      return reply(response, tokens);
    }
    return reply(response, {
      issuer: issuer.url,
      authorization_endpoint: `${issuer.url}/authorize`,
      token_endpoint: `${issuer.url}/token`,
      registration_endpoint: `${issuer.url}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      ...state.metadata,
    });
  });

  const site = await startSite(async (request, response) => {
    if (request.url === '/metadata') return reply(response, { resource: url, authorization_servers: [issuer.url] });
    const scope = accessTokens.get(request.headers.authorization?.replace('Bearer ', '') ?? '');
    if (scope !== state.scope) {
      const error = scope ? 'insufficient_scope' : 'invalid_token';
      const challenge = `Bearer error="${error}", scope="${state.scope}", resource_metadata="${site.url}/metadata"`;
      return response.writeHead(scope ? 403 : 401, { 'www-authenticate': challenge }).end();
    }
    if (request.method !== 'POST') return response.writeHead(405).end();
    const server = new McpServer({ name: 'private', version: '1' });
    server.registerTool('whoami', {}, () => ({ content: [{ type: 'text', text: `allowed to ${scope}` }] }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    return transport.handleRequest(request, response);
  });
  const url = `${site.url}/mcp`;
  const close = () => Promise.all([site.close(), issuer.close()]);
  return Object.assign(state, { url, site, issuer, clients, accessTokens, refreshTokens, close });
}
