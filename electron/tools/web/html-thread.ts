// A large page takes seconds to convert, so this module runs itself in a thread to do it.
import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import type { Conversion } from './html.ts';

const MAX_SECONDS = 30;

export async function convertHtml(conversion: Conversion, signal: AbortSignal): Promise<string> {
  const worker = new Worker(new URL(import.meta.url), { workerData: { conversion } });
  try {
    const stop = AbortSignal.any([signal, AbortSignal.timeout(MAX_SECONDS * 1000)]);
    const [text] = (await once(worker, 'message', { signal: stop })) as [string];
    return text;
  } catch (error) {
    signal.throwIfAborted();
    throw new Error(`The page could not be turned into ${conversion.format}. Fetch it as raw.`, { cause: error });
  } finally {
    void worker.terminate();
  }
}

const job = (workerData as { conversion?: Conversion } | null)?.conversion;
if (job) void import('./html.ts').then(({ convert }) => parentPort?.postMessage(convert(job)));
