// Lathe as an Agent Client Protocol agent, on standard input and output.
import { Readable, Writable } from 'node:stream';
import { agent, type AgentContext, ndJsonStream, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk';
import { messageOf } from '#shared/text.ts';
import { version } from '../../../package.json' with { type: 'json' };
import { optionsOf, setOption } from './options.ts';
import { type OpenProject, Projects } from './projects.ts';
import { Session } from './session.ts';

const CAPABILITIES = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {} },
};

/** The SDK would answer any other error with "Internal error" alone. */
const explained =
  <Call, Result>(handle: (call: Call) => Promise<Result>) =>
  (call: Call) =>
    handle(call).catch((error: unknown) => {
      throw error instanceof RequestError ? error : RequestError.internalError(undefined, messageOf(error));
    });

/** Serves one editor, until it hangs up. */
export async function serve(): Promise<void> {
  const sessions = new Map<string, Session>();
  const projects = new Projects(({ chatId, events }) => events.forEach((event) => sessions.get(chatId)?.take(event)));
  let opensUrls = false;

  function sessionOf({ sessionId }: { sessionId: string }): Session {
    const session = sessions.get(sessionId);
    if (!session) throw RequestError.sessionNotFound(sessionId);
    return session;
  }

  async function follow(chatId: string, project: OpenProject, client: AgentContext): Promise<Session> {
    const session = new Session(chatId, project, client, opensUrls);
    sessions.set(chatId, session);
    await session.open();
    return session;
  }

  /** An editor drops the updates of a session until it has had the answer that names it. */
  async function introduce(session: Session) {
    const options = await optionsOf(session);
    setImmediate(() => session.offerCommands());
    return options;
  }

  const connection = agent({ name: 'lathe' })
    .onRequest('initialize', ({ params }) => {
      const { form, url } = params.clientCapabilities?.elicitation ?? {};
      projects.setShowsForms(Boolean(form));
      opensUrls = Boolean(url);
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { name: 'lathe', title: 'Lathe', version },
        agentCapabilities: CAPABILITIES,
      };
    })
    .onRequest(
      'session/new',
      explained(async ({ params, client }) => {
        const project = await projects.get(params.cwd, params.mcpServers);
        const { id } = await project.engine.request('chats.create', {});
        return { sessionId: id, ...(await introduce(await follow(id, project, client))) };
      }),
    )
    .onRequest(
      'session/load',
      explained(async ({ params, client }) => {
        const project = await projects.get(params.cwd, params.mcpServers);
        const chats = await project.engine.request('chats.list');
        if (!chats.some(({ id }) => id === params.sessionId)) throw RequestError.sessionNotFound(params.sessionId);
        const session = await follow(params.sessionId, project, client);
        await session.replay();
        return introduce(session);
      }),
    )
    .onRequest(
      'session/list',
      explained(async ({ params }) => {
        const { root, engine } = await projects.get(params.cwd ?? process.cwd());
        const chats = (await engine.request('chats.list')).filter(({ branchOf, workspace }) => !branchOf && !workspace);
        return {
          sessions: chats.map(({ id, title, updatedAt }) => ({
            sessionId: id,
            cwd: root,
            title,
            updatedAt: new Date(updatedAt).toISOString(),
          })),
        };
      }),
    )
    .onRequest(
      'session/prompt',
      explained(async ({ params }) => ({ stopReason: await sessionOf(params).prompt(params.prompt) })),
    )
    .onRequest(
      'session/set_mode',
      explained(async ({ params }) => {
        await setOption(sessionOf(params), 'mode', params.modeId);
        return {};
      }),
    )
    .onRequest(
      'session/set_config_option',
      explained(async ({ params }) => {
        await setOption(sessionOf(params), params.configId, params.value);
        return { configOptions: (await optionsOf(sessionOf(params))).configOptions };
      }),
    )
    .onNotification('session/cancel', ({ params }) =>
      sessionOf(params).project.engine.request('chat.stop', { chatId: params.sessionId }),
    )
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

  const interrupted = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  await Promise.race([connection.closed, interrupted]);
  await projects.close();
}
