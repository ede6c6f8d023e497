import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
import { decodeText } from '../domain/base/text/decode.js';

/** In any encoding, UTF-16 included, these ASCII letters are the same bytes. */
const NAMES_A_SETTING = /S\0?U\0?P\0?P\0?A\0?_/;

/** Nothing, if the file is another program's: its encoding is not ours to refuse. */
export function parseDotEnv(path: string): Record<string, string> {
  const bytes = readFileSync(path);
  return NAMES_A_SETTING.test(bytes.toString('latin1')) ? parse(decodeText(bytes, 'it')) : {};
}
