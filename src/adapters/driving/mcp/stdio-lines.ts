import { Transform, type Readable } from 'node:stream';
import * as z from 'zod';
import { LARGEST_MESSAGE, TOO_LARGE } from './message-limit.js';
import { INVALID_REQUEST } from './request-error.js';

type RequestId = string | number;

const NEWLINE = 0x0a;
/** Enough of each end of a message to hold all its members but `params`. */
const END_BYTES = 1024;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const MEMBER = String.raw`\s*${STRING}\s*:\s*(?:${STRING}|[\w.+-]+)\s*`;
const FIRST_MEMBERS = new RegExp(String.raw`^\s*\{((?:${MEMBER},)*)`);
const LAST_MEMBERS = new RegExp(String.raw`((?:,${MEMBER})*)\}\s*$`);

const request = z.object({ method: z.string(), id: z.string().or(z.number()) });

/** Hosts put the id before `params` or after it. An id inside `params` is not the request's. */
function requestIdIn(head: Buffer, tail: Buffer): RequestId | undefined {
  const first = FIRST_MEMBERS.exec(head.toString())?.[1] ?? '';
  const last = LAST_MEMBERS.exec(tail.toString())?.[1] ?? '';
  try {
    return request.parse(JSON.parse(`{${first}"params":null${last}}`)).id;
  } catch {
    return undefined;
  }
}

/** A line on its way in. Once it is too long, only its two ends are kept. */
class Line {
  private pieces: Buffer[] = [];
  private size = 0;
  private head: Buffer | undefined;
  private tail = Buffer.alloc(0);

  add(piece: Buffer): void {
    this.size += piece.length;
    this.tail = Buffer.concat([this.tail, piece.subarray(-END_BYTES)]).subarray(-END_BYTES);
    if (this.head) return;
    this.pieces.push(piece);
    if (this.size <= LARGEST_MESSAGE) return;
    this.head = Buffer.concat(this.pieces, END_BYTES);
    this.pieces = [];
  }

  end(): Buffer | { id: RequestId | undefined } {
    return this.head ? { id: requestIdIn(this.head, this.tail) } : Buffer.concat(this.pieces);
  }
}

function wholeLines(onTooLong: (id: RequestId | undefined) => void): Transform {
  let line = new Line();
  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done) {
      let start = 0;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, start)) {
        line.add(chunk.subarray(start, at + 1));
        const ended = line.end();
        [line, start] = [new Line(), at + 1];
        if (Buffer.isBuffer(ended)) this.push(ended);
        else onTooLong(ended.id);
      }
      if (start < chunk.length) line.add(chunk.subarray(start));
      done();
    },
  });
}

/**
 * Stdin, a whole line at a time. Left to itself an SDK's transport closes without a word at a
 * message that is too large, and copies all that it has of a message at each piece that arrives.
 */
export function stdinLines(): Readable {
  const error = { code: INVALID_REQUEST, message: TOO_LARGE };
  const lines = wholeLines((id) =>
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, error })}\n`),
  );
  // A failure on the way is the end of the input.
  return process.stdin.on('error', () => lines.end()).pipe(lines);
}
