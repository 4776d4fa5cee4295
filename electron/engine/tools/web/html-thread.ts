import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { withTimeout } from '../../../base/timeout.ts';
import type { Conversion } from './html-worker.ts';

const MAX_MS = 30_000;
/** Beside this module, as source and when bundled. */
const WORKER = new URL(`html-worker${extname(import.meta.filename)}`, import.meta.url);

/** A large page takes seconds, so it is converted in a thread. */
export async function convertHtml(conversion: Conversion, signal: AbortSignal): Promise<string> {
  const worker = new Worker(WORKER, { workerData: conversion });
  try {
    const [text] = (await withTimeout(once(worker, 'message'), { ms: MAX_MS, signal })) as [string];
    return text;
  } catch (error) {
    signal.throwIfAborted();
    throw new Error(`The page could not be turned into ${conversion.format}. Fetch it as raw.`, { cause: error });
  } finally {
    void worker.terminate();
  }
}
