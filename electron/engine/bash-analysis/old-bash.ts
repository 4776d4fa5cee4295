// macOS has bash 3.2, and the parser follows a modern one. What the two read differently must not run on the old one.
import { forEachChild, type ParsedScript, type SyntaxNode } from 'unbash';

export class Misread extends Error {}

/** Bash 3.2 finds the end of a `$(…)` by counting these, with no regard for what they are a part of. */
const COUNTED = /['"`()\\]|\$[{[]/;

const ADVICE = {
  hereDocument:
    "a here-document inside $(…) with a quote, a parenthesis or a backslash in it. Give it as input, as in `git commit -F - <<'EOF'`",
  case: 'a `case` inside $(…). Use `if`',
  comment: 'a comment inside $(…). Leave it out',
  quotes: 'a quote, a backslash or a here-document inside ${…}. Put that text in a variable first',
  descriptor: 'a redirection to {name}. Use a number',
  append: '`&>>`. Write `>>file 2>&1`',
  pipe: '`|&`. Write `2>&1 |`',
};

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  return children;
}

const countOfHashes = (text: string) => text.split('#').length - 1;

/** The `#` signs in words and here-documents. Any other starts a comment. */
function hashesInText(node: SyntaxNode): number {
  if (node.type === 'HereDoc') return countOfHashes(node.body.text + (node.delimiter?.text ?? '').repeat(2));
  return 'text' in node
    ? countOfHashes(node.text)
    : childrenOf(node).reduce((sum, child) => sum + hashesInText(child), 0);
}

/** `source` is the text that the node's positions are in. */
function faultOf(node: SyntaxNode, source: string, isSubstituted: boolean): string | undefined {
  switch (node.type) {
    case 'HereDoc': {
      const isCounted = COUNTED.test(node.body.text + (node.delimiter?.value ?? ''));
      const endsItsLine = node.closing && source[node.closing.end] === '\n';
      return isSubstituted && (isCounted || !endsItsLine) ? ADVICE.hereDocument : undefined;
    }
    case 'Case':
      return isSubstituted ? ADVICE.case : undefined;
    case 'CommandExpansion':
    case 'ProcessSubstitution': {
      const inText = (node.script?.commands ?? []).reduce((sum, command) => sum + hashesInText(command), 0);
      return !node.text.startsWith('`') && countOfHashes(node.text) > inText ? ADVICE.comment : undefined;
    }
    case 'ParameterExpansion': {
      const doubtful = node.operation?.type === 'Replace' ? /['"`\\]|<</ : /['`]|\\.*[$()}"]|<</s;
      return doubtful.test(node.text.slice(0, -1)) ? ADVICE.quotes : undefined;
    }
    case 'Redirect':
      return node.operator === '&>>' ? ADVICE.append : undefined;
    case 'Pipeline':
      return node.operators.includes('|&') ? ADVICE.pipe : undefined;
    default:
      return undefined;
  }
}

function check(node: SyntaxNode, source: string, isSubstituted: boolean): void {
  const isNamed = 'descriptor' in node && node.descriptor && node.descriptor.type !== 'FileDescriptor';
  const fault = isNamed ? ADVICE.descriptor : faultOf(node, source, isSubstituted);
  if (fault) throw new Misread(`The bash 3.2 of macOS misreads ${fault}.`);
  const substitutes = 'script' in node && !node.text.startsWith('`');
  const children = 'script' in node ? (node.script?.commands ?? []) : childrenOf(node);
  for (const child of children)
    check(child, ('script' in node && node.script?.source) || source, isSubstituted || substitutes);
}

/** Throws `Misread`, with what to write instead. */
export function checkForOldBash(script: ParsedScript, source: string): void {
  // Where the parser has had to guess, the old bash may guess otherwise.
  const [error] = script.errors ?? [];
  if (error) throw new Misread(`It is not valid shell: ${error.message}.`);
  for (const command of script.commands) check(command, source, false);
}
