import { invalidArgument, type SuppaError } from '../errors.js';
import { quote } from './quote.js';

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

const notBase64 = (what: string, why: string): SuppaError =>
  invalidArgument(
    `${what} is not base64: ${why}.`,
    'Encode the whole file again, in standard base64 with its padding and no data: prefix.',
  );

/** Takes only what an encoder writes, in one line or several: a lenient read would damage a file. */
export function fromBase64(wrapped: string, what: string): Uint8Array {
  const stranger = /[^A-Za-z0-9+/=\r\n]/u.exec(wrapped);
  if (stranger) throw notBase64(what, `it has ${quote(stranger[0])} at position ${stranger.index}`);
  const text = wrapped.replace(/[\r\n]/g, '');
  if (text === '') throw notBase64(what, 'it is blank');
  if (/=[^=]|===/.test(text)) throw notBase64(what, 'it goes on after its padding');
  const binary = text.length % 4 === 0 ? atob(text) : '';
  if (btoa(binary) !== text) throw notBase64(what, 'its end is cut off or altered');
  const bytes = new Uint8Array(binary.length);
  return bytes.map((_zero, at) => binary.charCodeAt(at));
}
