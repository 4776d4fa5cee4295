import * as lsp from 'vscode-languageserver-protocol/node';
import { type Connection, pathOf, uriOf } from './connection.ts';
import { readSource } from './disk.ts';
import { languageOf } from './languages.ts';
import type { DiskChange } from './scanner.ts';

const OWED_MS = 10_000;

export interface Document {
  path: string;
  uri: string;
  text: string;
  version: number;
  /** The value of `Documents.edits` when this was last sent. A lower one means that something changed since. */
  editsWhenSent: number;
  /** When each version that the server has yet to speak of was sent. */
  unanswered: number[];
  /** The latest list that was pushed since the document was last sent. */
  pushed?: { diagnostics: lsp.Diagnostic[]; lagMs: number };
}

const CHANGE_TYPES = {
  created: lsp.FileChangeType.Created,
  changed: lsp.FileChangeType.Changed,
  deleted: lsp.FileChangeType.Deleted,
};

/** What one server has been told about the files. */
export class Documents {
  /** Counts the changes that may affect other files. */
  edits = 0;
  /** The latest push for each file, whatever version it was for. */
  readonly lastPushed = new Map<string, lsp.Diagnostic[]>();
  readonly #open = new Map<string, Document>();
  /** What the server may yet answer about files that were closed. */
  readonly #owed = new Map<string, number[]>();
  readonly #connection: Connection;
  readonly #changeExtras: object;
  // One count for all, so that a reopened file never repeats a version.
  #version = 0;
  #hasVersions = false;

  constructor(connection: Connection, changeExtras: object = {}) {
    this.#connection = connection;
    this.#changeExtras = changeExtras;
    connection.onPublish = (params) => this.#takePush(params);
  }

  get paths(): string[] {
    return [...this.#open.keys()];
  }

  get(path: string): Document | undefined {
    return this.#open.get(path);
  }

  /** Gives the server this text for the file. `differsFromDisk` matters for a file that was not open. */
  set(path: string, text: string, differsFromDisk = false): void {
    const known = this.#open.get(path);
    if (known ? known.text !== text : differsFromDisk) this.edits++;
    if (known) return known.text === text ? undefined : this.resend(Object.assign(known, { text }));
    const [uri, version] = [uriOf(path), ++this.#version];
    const now = performance.now();
    const owed = this.#owed.get(path)?.filter((sentAt) => now - sentAt < OWED_MS) ?? [];
    this.#owed.delete(path);
    this.#open.set(path, { path, uri, text, version, editsWhenSent: this.edits, unanswered: [...owed, now] });
    this.#connection.notify('textDocument/didOpen', {
      textDocument: { uri, version, text, languageId: languageOf(path) },
    });
  }

  /** A new version obliges a server that only pushes to speak of the file again. */
  resend(document: Document): void {
    Object.assign(document, { version: ++this.#version, editsWhenSent: this.edits, pushed: undefined });
    document.unanswered.push(performance.now());
    const { uri, version, text } = document;
    this.#connection.notify('textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges: [{ text }],
      ...this.#changeExtras,
    });
  }

  close(path: string): void {
    const document = this.#open.get(path);
    if (!document) return;
    this.#open.delete(path);
    // Many servers answer a close too, with an empty list.
    this.#owed.set(path, [...document.unanswered, performance.now()]);
    this.#connection.notify('textDocument/didClose', { textDocument: { uri: document.uri } });
  }

  /** Opens files as they are on disk. Those that cannot be read stay closed. */
  async open(paths: string[]): Promise<void> {
    const texts = await Promise.all(paths.map(readSource));
    for (const [index, path] of paths.entries()) {
      const text = texts[index];
      if (text === undefined) this.close(path);
      else this.set(path, text);
    }
  }

  announce(changes: DiskChange[]): void {
    if (changes.length === 0) return;
    this.edits++;
    const events = changes.map(({ path, kind }) => ({ uri: uriOf(path), type: CHANGE_TYPES[kind] }));
    this.#connection.notify('workspace/didChangeWatchedFiles', { changes: events });
  }

  save(path: string): void {
    const document = this.#open.get(path);
    const sync = this.#connection.capabilities.textDocumentSync;
    const save = typeof sync === 'object' && sync.save;
    if (!document || !save) return;
    const text = typeof save === 'object' && save.includeText ? document.text : undefined;
    this.#connection.notify('textDocument/didSave', { textDocument: { uri: document.uri }, text });
  }

  #takePush({ uri, version, diagnostics }: lsp.PublishDiagnosticsParams): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    if (diagnostics.length > 0) this.lastPushed.set(path, diagnostics);
    else this.lastPushed.delete(path);
    const document = this.#open.get(path);
    this.#owed.get(path)?.shift();
    const isVersioned = typeof version === 'number';
    this.#hasVersions ||= isVersioned;
    // From a server that gives versions, a push without one is about a file that was closed.
    if (!document || (this.#hasVersions && version !== document.version)) return;
    const sentAt = document.unanswered.shift() ?? performance.now();
    if (isVersioned) document.unanswered = [];
    document.pushed = { diagnostics, lagMs: performance.now() - sentAt };
  }
}
