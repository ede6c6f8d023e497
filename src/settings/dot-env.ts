import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
import { decodeText } from '../domain/base/text/decode.js';

export const parseDotEnv = (path: string): Record<string, string> =>
  parse(decodeText(readFileSync(path), 'it'));
