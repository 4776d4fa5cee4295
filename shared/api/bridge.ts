// What crosses between the page and the main process: the engine's API, and the window's own.
import type { z } from 'zod';
import type { OutputOf } from './define.ts';
import type { Events, Requests } from './map.ts';
import type { WindowEvents, windowRequests } from './window.ts';

type PageRequests = Requests & typeof windowRequests;
export type RequestName = keyof PageRequests;
export type RequestInput<Name extends RequestName> = z.input<PageRequests[Name]['input']>;
export type RequestOutput<Name extends RequestName> = OutputOf<PageRequests[Name]>;
export type PageEvents = Events & WindowEvents;

export type Reply<Value> = { ok: true; value: Value } | { ok: false; message: string };

/** What the preload script gives the page, as `window.lathe`. */
export interface Bridge {
  invoke<Name extends RequestName>(name: Name, input: RequestInput<Name>): Promise<Reply<RequestOutput<Name>>>;
  /** Returns the function that stops listening. */
  on<Name extends keyof PageEvents>(name: Name, listener: (payload: PageEvents[Name]) => void): () => void;
}
