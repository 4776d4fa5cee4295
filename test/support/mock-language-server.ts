// A language server that only pushes. It finds an error on each line that holds BAD.
// Flags: --delay=MS, --versions, --silent, --no-repeats, --no-changes, --exit (at start),
// --mute (never initializes).
// It appends what it is told to the file that $JOURNAL names, and exits on a text that holds CRASH.
import { appendFileSync } from 'node:fs';
import * as lsp from 'vscode-languageserver-protocol/node';

const has = (flag: string) => process.argv.includes(flag);
const delay = Number(process.argv.find((flag) => flag.startsWith('--delay='))?.slice(8) ?? 0);
const note = (line: string) => process.env.JOURNAL && appendFileSync(process.env.JOURNAL, `${line}\n`);

note(`start ${process.pid}`);
if (has('--exit')) {
  console.error('Error: no licence');
  process.exit(3);
}
const texts = new Map();
const rpc = lsp.createMessageConnection(process.stdin, process.stdout);

function check({ uri, version }: { uri: string; version: number }, text: string) {
  if (text.includes('CRASH')) process.exit(1);
  if (has('--silent') || (has('--no-repeats') && texts.get(uri) === text)) return;
  texts.set(uri, text);
  const diagnostics = text
    .split('\n')
    .flatMap((content, line) =>
      content.includes('BAD') ? [{ range: lsp.Range.create(line, 0, line, 3), message: content.trim() }] : [],
    );
  const params = { uri, diagnostics, ...(has('--versions') && { version }) };
  setTimeout(() => void rpc.sendNotification('textDocument/publishDiagnostics', params), delay);
}

rpc.onRequest('initialize', ({ initializationOptions }: lsp.InitializeParams) => {
  note(`options ${JSON.stringify(initializationOptions)}`);
  if (has('--mute')) return new Promise(() => {});
  return { capabilities: { textDocumentSync: { openClose: true, change: has('--no-changes') ? 0 : 1 } } };
});
rpc.onNotification('textDocument/didOpen', ({ textDocument }: lsp.DidOpenTextDocumentParams) => {
  note(`open ${textDocument.uri}`);
  check(textDocument, textDocument.text);
});
rpc.onNotification('textDocument/didChange', ({ textDocument, contentChanges }: lsp.DidChangeTextDocumentParams) => {
  note(`change ${JSON.stringify(contentChanges[0]!.text)}`);
  check(textDocument, contentChanges[0]!.text);
});
rpc.onNotification('textDocument/didClose', ({ textDocument }: lsp.DidCloseTextDocumentParams) => {
  note(`close ${textDocument.uri}`);
});
rpc.listen();
