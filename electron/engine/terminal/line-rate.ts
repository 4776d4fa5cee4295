import type { Readable } from 'node:stream';

/** A language server's message takes two lines, and an MCP server's one, however large it is. */
export const MAX_LINES_PER_SECOND = 10_000;
const FLOOD_SECONDS = 3;
/** With what the server logs about it. */
const LINES_PER_ANSWER = 6;

function countLines(chunk: string | Buffer): number {
  let count = 0;
  for (let at = chunk.indexOf('\n'); at >= 0; at = chunk.indexOf('\n', at + 1)) count++;
  return count;
}

/**
 * Reads a program's output no faster than Lathe can take it in, so that one which prints without end costs neither a core
 * nor memory. The pipe makes the program wait. `onFlood` is called once, if that goes on for seconds.
 * Returns a function that makes room for the answer to one request.
 */
export function limitLineRate(stream: Readable, onFlood: () => void): () => void {
  let secondEnds = 0;
  let lines = 0;
  let fullSeconds = 0;
  const count = (chunk: string | Buffer) => {
    const now = performance.now();
    if (now >= secondEnds) {
      fullSeconds = lines < MAX_LINES_PER_SECOND ? 0 : fullSeconds;
      [secondEnds, lines] = [now + 1000, 0];
    }
    if ((lines += countLines(chunk)) < MAX_LINES_PER_SECOND || stream.isPaused()) return;
    stream.pause();
    // A timer can fire a little early, which would count this second twice.
    setTimeout(() => stream.resume(), secondEnds - now + 2).unref();
    if (++fullSeconds !== FLOOD_SECONDS) return;
    onFlood();
    onFlood = () => {};
  };
  // A listener would start the flow, and whatever came before the stream's real reader would be lost.
  stream.once('resume', () => stream.on('data', count));
  return () => void (lines -= LINES_PER_ANSWER);
}
