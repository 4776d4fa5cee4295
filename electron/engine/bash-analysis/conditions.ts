import type { TestExpression, Word } from 'unbash';
import { locate } from './programs/call.ts';
import type { Scope } from './scope.ts';
import type { CommandHost } from './simple-command.ts';
import { expandText } from './words.ts';

const ON_FILES = /^-([abcdefghkprsuwxGLNOS]|nt|ot|ef)$/;
const ON_TEXT = /^(-[nz]|==?|!=|=~|<|>)$/;
const ON_NUMBERS = /^-(eq|ne|lt|le|gt|ge)$/;

async function walkOperand(operator: string, word: Word, scope: Scope, host: CommandHost): Promise<void> {
  const { text, known } = await expandText(word, scope, host);
  const step = { span: host.spanOf(word), cwd: scope.cwd };
  if (known && ON_FILES.test(operator) && scope.cwd !== undefined) {
    host.add({ ...step, accesses: [{ path: locate(scope.cwd, text), use: 'names', span: step.span }] });
    // Anything but digits is evaluated as arithmetic, which can run code.
  } else if (!known || !(ON_TEXT.test(operator) || (ON_NUMBERS.test(operator) && /^\d+$/.test(text)))) {
    host.add({ ...step, concern: 'It has a test that cannot be followed.' });
  }
}

/** What stands between `[[` and `]]`. */
export async function walkCondition(test: TestExpression, scope: Scope, host: CommandHost): Promise<void> {
  switch (test.type) {
    case 'TestUnary':
      return walkOperand(test.operator, test.operand, scope, host);
    case 'TestBinary':
      await walkOperand(test.operator, test.left, scope, host);
      return walkOperand(test.operator, test.right, scope, host);
    case 'TestLogical':
      for (const operand of test.operands) await walkCondition(operand, scope, host);
      return;
    case 'TestNot':
      return walkCondition(test.operand, scope, host);
    case 'TestGroup':
      return walkCondition(test.expression, scope, host);
  }
}
