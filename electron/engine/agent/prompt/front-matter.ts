const HEADER = /^---[ \t]*\n(.*?)\n?^---[ \t]*$\n?/ms;
/** A key at the start of a line, with all that is indented or listed under it. */
const FIELD = /^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t-].*|$))*)/gm;

/**
 * The `---` header of a Markdown file with LF line ends. People write plain sentences in it, with colons and `#`,
 * that YAML would refuse or cut short. So only a value that is quoted, or a block, is read as YAML.
 */
export async function readFrontMatter(text: string): Promise<{ fields: Map<string, string>; body: string }> {
  const found = text.startsWith('---') ? HEADER.exec(text) : null;
  const fields = new Map<string, string>();
  for (const [, key = '', written = ''] of found?.[1]?.matchAll(FIELD) ?? []) {
    let value = written;
    if (/^\s*["'|>]/.test(written)) {
      const { parseDocument } = await import('yaml');
      const document = parseDocument(`value: ${written.trimStart()}`);
      if (document.errors.length === 0) value = String(document.get('value'));
    }
    fields.set(key.toLowerCase(), value.replace(/\s+/g, ' ').trim());
  }
  return { fields, body: text.slice(found?.[0].length ?? 0).trim() };
}
