import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { answer, type Attach, type Ending, type Request } from './wire.ts';

const requestSchema = z.object({ args: z.array(z.string()), cwd: z.string(), env: z.record(z.string(), z.string()) });

export interface Listener {
  /** For the one process that may call, and its children. */
  env: { LATHE_GIT_SOCKET: string; LATHE_GIT_PASS: string };
  close(): void;
}

/** Every command of the chat can find the socket, but cannot read another's variables, where the pass is. */
export async function listen(
  toolFolder: string,
  handle: (request: Request, attach: Attach, signal: AbortSignal) => Promise<Ending>,
): Promise<Listener> {
  const pass = randomBytes(16).toString('hex');
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    void answer(socket, async (unchecked, attach, signal) => {
      const request = requestSchema.parse(unchecked);
      if (request.env.LATHE_GIT_PASS !== pass) throw new Error('This socket belongs to another command.');
      return handle(request, attach, signal);
    });
  });
  const path = join(toolFolder, `git/${randomBytes(4).toString('hex')}`);
  await once(server.listen(path).unref(), 'listening');
  return {
    env: { LATHE_GIT_SOCKET: path, LATHE_GIT_PASS: pass },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
