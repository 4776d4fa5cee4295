import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import * as lsp from 'vscode-languageserver-protocol/node';
import { isObject, type Json } from '#shared/json.ts';
import { messageOf } from '#shared/text.ts';
import { logError } from '../../base/log.ts';
import { withTimeout } from '../../base/timeout.ts';
import type { ServerProcess } from '../terminal/spawn-server.ts';
import { Conditions } from './conditions.ts';
import type { Launch } from './launch.ts';

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** Servers spell one file's URI in different ways, so files are compared by path. */
export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  } catch {
    // It is no file of this machine, such as `untitled:` or `jar:`.
    return undefined;
  }
}

const CAPABILITIES: lsp.ClientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  window: { workDoneProgress: true },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
    diagnostics: { refreshSupport: true },
    fileOperations: { willRename: true },
  },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { versionSupport: true, tagSupport: { valueSet: [1, 2] } },
    diagnostic: { dynamicRegistration: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    definition: {},
    references: {},
    rename: {},
  },
  experimental: { serverStatusNotification: true },
};

const ASK_AGAIN: unknown[] = [
  lsp.LSPErrorCodes.ContentModified,
  lsp.LSPErrorCodes.ServerCancelled,
  lsp.LSPErrorCodes.RequestCancelled,
];
const RETRY_MS = 200;
export const TSSERVER_REQUEST = 'typescript.tsserverRequest';

/** The protocol, spoken with one running process. */
export class Connection {
  capabilities: lsp.ServerCapabilities = {};
  readonly conditions = new Conditions();
  /** The tokens of the work that the server says it is doing. */
  readonly progress = new Set<string>();
  /** Set by servers that say when they are done loading. */
  isQuiescent = false;
  /** Counts the runs of `cargo check` that began. */
  compilerRuns = 0;
  onPublish: (params: lsp.PublishDiagnosticsParams) => void = () => {};
  readonly #rpc: lsp.MessageConnection;
  readonly #registered = new Map<string, string>();
  readonly #process: ServerProcess;
  readonly #launch: Launch;
  readonly #folder: lsp.WorkspaceFolder;
  #isClosed = false;

  constructor(process: ServerProcess, launch: Launch, root: string, log: (text: string) => void) {
    this.#process = process;
    this.#launch = launch;
    this.#folder = { uri: uriOf(root), name: basename(root) };
    const reader = new lsp.StreamMessageReader(process.child.stdout);
    // That timer would run for ever after a server died in the middle of a message.
    reader.partialMessageTimeout = 0;
    this.#rpc = lsp.createMessageConnection(reader, new lsp.StreamMessageWriter(process.child.stdin));
    this.#rpc.onError(([error]) => log(`${messageOf(error)}\n`));
    this.#rpc.onClose(() => (this.#isClosed = true));
    this.#rpc.onDispose(() => (this.#isClosed = true));
    void process.exited.then(() => this.#rpc.dispose());
    this.#answerRequests();
    this.#followNotifications(log);
    this.#rpc.listen();
  }

  get offersPull(): boolean {
    return (
      Boolean(this.capabilities.diagnosticProvider) ||
      [...this.#registered.values()].includes('textDocument/diagnostic')
    );
  }

  /** typescript-language-server passes requests on to tsserver. */
  get wrapsTsserver(): boolean {
    return this.capabilities.executeCommandProvider?.commands.includes(TSSERVER_REQUEST) === true;
  }

  async initialize(signal: AbortSignal): Promise<void> {
    const params: lsp.InitializeParams = {
      processId: process.pid,
      clientInfo: { name: 'Lathe' },
      rootUri: this.#folder.uri,
      workspaceFolders: [this.#folder],
      capabilities: CAPABILITIES,
      initializationOptions: this.#launch.initOptions,
    };
    this.capabilities = (await this.request<lsp.InitializeResult>('initialize', params, signal)).capabilities;
    this.notify('initialized', {});
    this.notify('workspace/didChangeConfiguration', { settings: this.#launch.settings });
  }

  /** Asks again when the server drops the request because its state changed. */
  async request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result> {
    for (;;) {
      signal.throwIfAborted();
      this.#process.expectAnswer();
      const cancellation = new lsp.CancellationTokenSource();
      try {
        return await withTimeout(this.#rpc.sendRequest<Result>(method, params, cancellation.token), { signal });
      } catch (error) {
        if (signal.aborted && !this.#isClosed) cancellation.cancel();
        const code = error instanceof lsp.ResponseError ? error.code : undefined;
        // A broken pipe shows just before the exit, which aborts the signal and tells the true cause.
        const isBroken = this.#isClosed || code === lsp.ErrorCodes.MessageWriteError;
        if (!isBroken && !ASK_AGAIN.includes(code)) throw error;
        await withTimeout(delay(RETRY_MS), { signal });
      }
    }
  }

  /** Never throws: a dead server is noticed by its exit. */
  notify(method: string, params: object): void {
    const send = async () => this.#rpc.sendNotification(method, params);
    send().catch((error: unknown) => this.#isClosed || logError(`Sending ${method} to a language server`, error));
  }

  #setting(section: string | undefined): Json {
    const { settings } = this.#launch;
    if (!section) return settings ?? null;
    const nested = section
      .split('.')
      .reduce<Json | undefined>((value, key) => (isObject(value) ? value[key] : undefined), settings);
    return settings?.[section] ?? nested ?? null;
  }

  #answerRequests(): void {
    const rpc = this.#rpc;
    rpc.onRequest('workspace/configuration', ({ items }: lsp.ConfigurationParams) =>
      items.map(({ section }) => this.#setting(section)),
    );
    rpc.onRequest('workspace/workspaceFolders', () => [this.#folder]);
    rpc.onRequest('workspace/applyEdit', () => ({ applied: false, failureReason: 'Edits go through review.' }));
    rpc.onRequest('client/registerCapability', ({ registrations }: lsp.RegistrationParams) => {
      for (const { id, method } of registrations) this.#registered.set(id, method);
      this.conditions.notify();
    });
    rpc.onRequest('client/unregisterCapability', ({ unregisterations }: lsp.UnregistrationParams) => {
      for (const { id } of unregisterations) this.#registered.delete(id);
    });
    // Progress tokens, refreshes and questions: a server may stall on one that goes unanswered.
    rpc.onRequest(() => null);
  }

  #followNotifications(log: (text: string) => void): void {
    const rpc = this.#rpc;
    const follow = <Params>(method: string, take: (params: Params) => void) =>
      rpc.onNotification(method, (params: Params) => {
        take(params);
        this.conditions.notify();
      });
    follow<lsp.PublishDiagnosticsParams>('textDocument/publishDiagnostics', (params) => this.onPublish(params));
    follow<lsp.LogMessageParams>('window/logMessage', ({ message }) => log(`${message}\n`));
    follow<lsp.ShowMessageParams>('window/showMessage', ({ message }) => log(`${message}\n`));
    follow<{ quiescent: boolean; message?: string }>('experimental/serverStatus', ({ quiescent, message }) => {
      this.isQuiescent = quiescent;
      if (message) log(`${message}\n`);
    });
    follow<{ token: string | number; value: { kind?: string } }>('$/progress', ({ token, value }) => {
      if (value.kind === 'end') this.progress.delete(String(token));
      if (value.kind !== 'begin') return;
      this.progress.add(String(token));
      if (String(token).includes('flycheck')) this.compilerRuns++;
    });
  }
}
