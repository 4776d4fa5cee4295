// A program may print only a part of a secret, or print it encoded, as a log of HTTP headers does.

/** A shorter trace may well be ordinary text. */
const MIN_TRACE = 12;
/** Each trace holds at least one whole chunk of this length. */
const CHUNK = MIN_TRACE / 2;
const LONG_WORD = new RegExp(String.raw`\S{${MIN_TRACE},}`, 'g');
const LINE_END = /[\r\n]/;

/** One way to write a secret. */
interface Spelling {
  secret: string;
  text: string;
}

/** Base64 takes three bytes at a time, so the same bytes read differently by where in a message they start. */
function inBase64(bytes: Buffer): string[] {
  return [0, 1, 2].map((start) => {
    const whole = bytes.length - ((bytes.length - start) % 3);
    return bytes.toString('base64', start, whole);
  });
}

function spellingsOf(secret: string): Set<string> {
  const bytes = Buffer.from(secret);
  const escaped = [encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)];
  return new Set([secret, ...escaped, bytes.toString('hex'), ...inBase64(bytes)]);
}

/** A part of `change-this-in-production` is not worth hiding, and is likely to stand in the project's docs. */
const looksRandom = (trace: string) => /\d/.test(trace) || /[a-z][A-Z].*[a-z][A-Z]/.test(trace);

/** The last place in `text`, going from `at` by `step`, that agrees with `spelling` from `offset`. Lines may be wrapped. */
function lastAgreeing(text: string, at: number, spelling: string, offset: number, step: 1 | -1): number {
  let last = at;
  for (let next = at + step; next >= 0 && next < text.length; next += step) {
    if (LINE_END.test(text[next]!)) continue;
    offset += step;
    if (text[next] !== spelling[offset]) break;
    last = next;
  }
  return last;
}

/** Finds the longer parts of secrets in a text, as they are or in a common encoding. */
export class SecretTraces {
  readonly #secrets = new Set<string>();
  readonly #chunks = new Map<string, (Spelling & { offset: number })[]>();

  add(secret: string): void {
    if (this.#secrets.has(secret)) return;
    this.#secrets.add(secret);
    for (const text of spellingsOf(secret)) {
      for (let offset = 0; offset + CHUNK <= text.length; offset += CHUNK) {
        const chunk = text.slice(offset, offset + CHUNK);
        const places = this.#chunks.get(chunk) ?? [];
        this.#chunks.set(chunk, places);
        places.push({ secret, text, offset });
      }
    }
  }

  /** What the `revealed` secrets hold stays, even where a hidden one starts alike. */
  replace(text: string, revealed: string[], maskOf: (trace: string) => string): string {
    if (this.#chunks.size === 0) return text;
    let result = '';
    let done = 0;
    for (const { index, 0: word } of text.matchAll(LONG_WORD)) {
      for (let at = Math.max(index, done); at + CHUNK <= index + word.length; at = Math.max(at + 1, done)) {
        for (const { secret, text: spelling, offset } of this.#chunks.get(text.slice(at, at + CHUNK)) ?? []) {
          const start = Math.max(done, lastAgreeing(text, at, spelling, offset, -1));
          const end = lastAgreeing(text, at, spelling, offset, 1) + 1;
          const trace = text.slice(start, end);
          if (trace.length < MIN_TRACE || !looksRandom(trace)) continue;
          if (revealed.some((value) => value === secret || value.includes(trace))) continue;
          result += text.slice(done, start) + maskOf(trace);
          done = end;
          break;
        }
      }
    }
    return result + text.slice(done);
  }
}
