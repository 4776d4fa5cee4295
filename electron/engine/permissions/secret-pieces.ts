// Tools cut long lines and long output before anything is masked, and a cut can fall within a secret.

/** How tools mark a cut: a note such as `[… 80 more characters]`, or an ellipsis alone. */
const CUT = /([ \n]\[… [^\n]*?(?:…\]\n|characters?\])|…)/;
/** A shorter piece gives nothing away, and may well be ordinary text. */
const MIN_PIECE = 5;

/** The length of the longest piece of a secret that `fits`. */
function longestPiece(text: string, secrets: string[], fits: (secret: string, length: number) => boolean): number {
  let longest = 0;
  for (const secret of secrets) {
    for (let length = Math.min(secret.length - 1, text.length); length >= MIN_PIECE && length > longest; length--)
      if (fits(secret, length)) longest = length;
  }
  return longest;
}

/** Replaces the start of a secret that stands right before a cut, and the end of one that stands right after a cut. */
export function replaceCutPieces(text: string, secrets: string[], maskOf: (piece: string) => string): string {
  const maskStart = (part: string) => {
    const length = longestPiece(
      part,
      secrets,
      (secret, n) => secret.at(-n) === part[0] && part.startsWith(secret.slice(-n)),
    );
    return length > 0 ? maskOf(part.slice(0, length)) + part.slice(length) : part;
  };
  const maskEnd = (part: string) => {
    const length = longestPiece(
      part,
      secrets,
      (secret, n) => secret[0] === part.at(-n) && part.endsWith(secret.slice(0, n)),
    );
    return length > 0 ? part.slice(0, -length) + maskOf(part.slice(-length)) : part;
  };
  const parts = text.split(CUT);
  return parts
    .map((part, at) => {
      const isMarkOfCut = at % 2 === 1;
      if (isMarkOfCut) return part;
      const masked = at > 0 ? maskStart(part) : part;
      return at < parts.length - 1 ? maskEnd(masked) : masked;
    })
    .join('');
}
