// What `${name…}` comes to.
import type { ParameterExpansionPart } from 'unbash';
import type { Scope, Value } from './scope.ts';

/** Other forms can assign, or evaluate a variable's text as code. */
export const isInert = ({ text }: ParameterExpansionPart): boolean => /^\$\{\w+((:?-|##?|%%?)[\w./*-]*)?\}$/.test(text);

/** Takes a prefix (`#`) or a suffix (`%`) off. The pattern may have a star at the end that lies outside. */
function trimmed(text: string, operator: string, pattern: string): string | undefined {
  const isPrefix = operator.startsWith('#');
  const fixed = pattern.replace(isPrefix ? /^\*/ : /\*$/, '');
  if (!fixed || /[*?[]/.test(fixed)) return undefined;
  const takesLast = isPrefix === (operator.length === 2);
  const anchored = isPrefix ? 0 : text.length - fixed.length;
  const at = fixed === pattern ? anchored : takesLast ? text.lastIndexOf(fixed) : text.indexOf(fixed);
  if (at < 0 || !text.startsWith(fixed, at)) return text;
  return isPrefix ? text.slice(at + fixed.length) : text.slice(0, at);
}

/** Certain only for a known variable, whole or trimmed. For the rest it guesses, so that bans still see a name. */
export function valueOfParameter(part: ParameterExpansionPart, { variables }: Scope): Value {
  const { parameter, prefix, index, operation } = part;
  const name = prefix === '!' ? (variables.get(parameter)?.text ?? '') : parameter;
  const { text: whole = '', known = false } = variables.get(name) ?? {};
  const text = /^\d+$/.test(index?.value ?? '') ? (whole.split(' ')[Number(index?.value)] ?? '') : whole;
  const guess = (value: string): Value => ({ text: value, known: false });
  switch (operation?.type) {
    case 'Remove': {
      const rest = trimmed(text, operation.operator, operation.operand.value);
      return rest === undefined ? guess(text) : { text: rest, known: known && isInert(part) };
    }
    case 'Default':
      return guess(operation.operator.endsWith('+') ? operation.operand.value : text || operation.operand.value);
    case 'Replace': {
      const replace = operation.operator === '//' ? 'replaceAll' : 'replace';
      return guess(
        text.slice(0, 1000)[replace](operation.pattern.value, () => operation.replacement.value.slice(0, 100)),
      );
    }
    case 'Slice':
      return guess(text.slice(Number(operation.offset.value)).slice(0, Number(operation.length?.value ?? Infinity)));
    default:
      return guess(text);
  }
}
