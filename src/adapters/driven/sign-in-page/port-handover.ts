import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';

// A sign-in that is over keeps its port only to say so, and must not cost another process its
// Google button. The two agree over the UDP port of the same number, so that no request goes to
// whatever other program may be serving there.

const HOST = '127.0.0.1';
const REPLY_MS = 500;
const WORDS = { ask: 'suppa-sign-in ask', take: 'suppa-sign-in take' };

const newSocket = (): Socket =>
  createSocket('udp4')
    .on('error', () => undefined)
    .unref();

/** Gives the port up to the first sign-in that wants it. Returns a way to withdraw the offer. */
export function offerPort(port: number, giveUp: () => void): () => void {
  const socket = newSocket();
  let isOpen = true;
  const withdraw = (): void => {
    if (isOpen) socket.close();
    isOpen = false;
  };
  socket.on('message', (message, from) => {
    if (String(message) === WORDS.ask) socket.send(message, from.port, HOST);
    if (String(message) !== WORDS.take) return;
    giveUp();
    socket.send(message, from.port, HOST, withdraw);
  });
  socket.bind(port, HOST);
  return withdraw;
}

const happens = (event: Promise<unknown>): Promise<boolean> =>
  event.then(
    () => true,
    () => false,
  );

async function agrees(port: number, word: string): Promise<boolean> {
  const [probe, socket] = [newSocket(), newSocket().ref()];
  try {
    const isNobodyThere = await happens(once(probe.bind(port, HOST), 'listening'));
    if (isNobodyThere) return false;
    await once(socket.bind(0, HOST), 'listening');
    socket.send(word, port, HOST);
    return await happens(once(socket, 'message', { signal: AbortSignal.timeout(REPLY_MS) }));
  } finally {
    probe.close();
    socket.close();
  }
}

export const isOffered = (port: number): Promise<boolean> => agrees(port, WORDS.ask);

export const takeOffered = (port: number): Promise<boolean> => agrees(port, WORDS.take);
