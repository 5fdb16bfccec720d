/** A proxy on loopback that keeps what passes through it, as it was on the wire. */
import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Message {
  contentType?: string;
  text: string;
}

export interface Exchange {
  method: string;
  /** The path and the query. */
  url: string;
  request: Message;
  status: number;
  reply: Message;
}

export interface Recorder {
  /** To be used in place of the target's origin. */
  url: string;
  exchanges: Exchange[];
  close(): Promise<void>;
}

async function messageOf(incoming: IncomingMessage): Promise<Message> {
  return { contentType: incoming.headers['content-type'], text: await text(incoming) };
}

export async function startRecorder(target: string): Promise<Recorder> {
  const exchanges: Exchange[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const { method = '', url = '', headers } = incoming;
    try {
      const request = await messageOf(incoming);
      const sent = forward(target + url, { method, headers }).end(request.text);
      const [answer] = (await once(sent, 'response')) as [IncomingMessage];
      const status = answer.statusCode ?? 0;
      const reply = await messageOf(answer);
      exchanges.push({ method, url, request, status, reply });
      outgoing.writeHead(status, answer.headers).end(reply.text);
    } catch {
      outgoing.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    exchanges,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
