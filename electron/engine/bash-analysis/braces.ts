const MAX_ITEMS = 200;

function range(body: string): string[] | undefined {
  const [, from, to] = /^(0|[1-9]\d{0,5})\.\.(0|[1-9]\d{0,5})$/.exec(body) ?? [];
  const length = Number(to) - Number(from) + 1;
  return length > 0 && length <= MAX_ITEMS
    ? Array.from({ length }, (_none, step) => String(Number(from) + step))
    : undefined;
}

/** A stretch of quoted or escaped text, a `${…}`, or else one character. */
const TOKEN = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\{[^{}]*\}|./gs;

/** Whether bash could see a brace expansion in a word's text. */
export function hasBraces(text: string): boolean {
  const bare = text.replace(TOKEN, (token) => (token.length > 1 ? '_' : token));
  return /,|\.\./.test(bare.slice(bare.indexOf('{') + 1, Math.max(0, bare.lastIndexOf('}')))) && bare.includes('{');
}

/** The texts that a word becomes by brace expansion. Undefined for the forms that are not followed here. */
export function expandBraces(text: string, budget = { left: MAX_ITEMS }): string[] | undefined {
  if (!hasBraces(text)) return budget.left-- > 0 ? [text] : undefined;
  const tokens: string[] = text.match(TOKEN) ?? [];
  const open = tokens.indexOf('{');
  const items = [''];
  let depth = 0;
  for (const [offset, token] of tokens.slice(open + 1).entries()) {
    if (token === '}' && depth === 0) {
      const [before, after] = [tokens.slice(0, open).join(''), tokens.slice(open + offset + 2).join('')];
      const choices = items.length > 1 ? items : range(items.join(''));
      const results: string[] = [];
      for (const choice of choices ?? []) {
        const expanded = expandBraces(before + choice + after, budget);
        if (!expanded) return undefined;
        results.push(...expanded);
      }
      return choices && results;
    }
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (token === ',' && depth === 0) items.push('');
    else items[items.length - 1] += token;
  }
  return undefined;
}
