// Puts what the user typed after a command's name into the command's text.

/** Quotes join words. An apostrophe inside a word is no quote. */
const WORD = /"([^"]*)"(?!\S)|'([^']*)'(?!\S)|“([^”]*)”(?!\S)|\S+/g;
const CRUSH_PLACE = /\$([A-Z][A-Z\d_]*)/g;
const CLAUDE_PLACE = /\\?\$(?:ARGUMENTS\[(\d+)\]|(\d+)|([A-Za-z_]\w*))/g;

export interface Parameter {
  name: string;
  required?: boolean;
}

const wordsOf = (typed: string) =>
  [...typed.matchAll(WORD)].map((found) => ({ text: found[1] ?? found[2] ?? found[3] ?? found[0], at: found.index }));

const appended = (text: string, typed: string) => (typed ? `${text}\n\n${typed}` : text);

export const usageOf = (parameters: Parameter[]): string =>
  parameters.map(({ name, required }) => (required ? name : `[${name}]`)).join(' ');

/** One word for each parameter. The last takes all that is left. */
export function valuesFor(parameters: Parameter[], typed: string): Record<string, string> {
  const words = wordsOf(typed);
  const missing = parameters.find(({ required }, at) => required && !words[at]);
  if (missing) throw new Error(`${missing.name} is missing. It takes: ${usageOf(parameters)}`);
  const given = parameters.slice(0, words.length).map(({ name }, at) => {
    const takesRest = at === parameters.length - 1 && words.length > parameters.length;
    return [name, takesRest ? typed.slice(words[at]!.at) : words[at]!.text] as const;
  });
  return Object.fromEntries(given);
}

export const crushParameters = (template: string): Parameter[] =>
  [...new Set(template.match(CRUSH_PLACE))].map((place) => ({ name: place.slice(1), required: true }));

export function fillCrush(template: string, typed: string): string {
  const parameters = crushParameters(template);
  if (parameters.length === 0) return appended(template, typed);
  const values = valuesFor(parameters, typed);
  return template.replace(CRUSH_PLACE, (place, name: string) => values[name] ?? place);
}

/** `$ARGUMENTS` is all of it, `$0` the first word, and `names` name the words in their order. */
export function fillClaude(template: string, typed: string, names: string[]): string {
  const words = wordsOf(typed);
  let isUsed = false;
  const text = template.replace(CLAUDE_PLACE, (place, index?: string, digits?: string, name = '') => {
    const named = names.indexOf(String(name));
    const value =
      name === 'ARGUMENTS' ? typed : named >= 0 ? (words[named]?.text ?? '') : words[Number(index ?? digits)]?.text;
    if (place.startsWith('\\')) return value !== undefined || !name ? place.slice(1) : place;
    isUsed ||= value !== undefined;
    return value ?? place;
  });
  return isUsed ? text : appended(text, typed);
}
