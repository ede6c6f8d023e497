import { createReadStream } from 'node:fs';
import { invalidArgument, messageOf, SuppaError } from '../../../domain/base/errors.js';
import { assertJson, MAX_ARGUMENT_CHARS, parseJsonText } from '../../../domain/base/json-text.js';
import { isJsonObject, type JsonObject } from '../../../domain/base/json.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import type { Io } from './io.js';

/** The longest argument with every character spelt as `\uXXXX`. */
const MAX_BYTES = MAX_ARGUMENT_CHARS * 6;

export async function readBytes(
  source: AsyncIterable<Buffer>,
  what: string,
  most = MAX_BYTES,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source) {
      if ((size += chunk.length) > most) {
        throw invalidArgument(`${what} is larger than ${most} bytes.`, 'Split the job.');
      }
      chunks.push(chunk);
    }
  } catch (error) {
    if (error instanceof SuppaError) throw error;
    throw invalidArgument(`${what} cannot be read: ${messageOf(error)}.`, 'Check the path.');
  }
  return Buffer.concat(chunks);
}

/** The path `-` is stdin. `what` names the flag in an error. */
async function readText(io: Io, path: string, what: string): Promise<string> {
  const bytes = await readBytes(path === '-' ? io.stdin : createReadStream(path), what);
  return decodeText(bytes, what);
}

export async function readArgumentsFile(io: Io, path: string, what: string): Promise<JsonObject> {
  const value = parseJsonText(await readText(io, path, what), what, MAX_BYTES);
  assertJson(value, what);
  if (isJsonObject(value)) return value;
  throw invalidArgument(`${what} must hold one JSON object.`, 'Write {"argument": value, …}.');
}

/** Without the line break that an editor or `echo` puts at the end. */
export async function readValueFile(io: Io, path: string, what: string): Promise<string> {
  const text = (await readText(io, path, what)).replace(/\r?\n$/, '');
  if (text !== '') return text;
  // Empty text means "unset", so a pipe whose first command failed would pass unnoticed.
  throw invalidArgument(`${what} is empty.`, 'Put the text there, or leave the flag out.');
}
