import type { Bridge, RequestInput, RequestName, RequestOutput } from '#shared/api/bridge.ts';

declare global {
  interface Window {
    lathe: Bridge;
  }
}

/** Asks the main process. A failure is thrown with a message that is fit to show. */
export async function invoke<Name extends RequestName>(
  name: Name,
  ...[input]: RequestInput<Name> extends void ? [] : [RequestInput<Name>]
): Promise<RequestOutput<Name>> {
  const reply = await window.lathe.invoke(name, input as RequestInput<Name>);
  if (!reply.ok) throw new Error(reply.message);
  return reply.value;
}

export const on: Bridge['on'] = (name, listener) => window.lathe.on(name, listener);
