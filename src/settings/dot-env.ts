import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
import { decode } from 'whatwg-encoding';

/** Obeys a byte-order mark: Notepad writes one for UTF-8, and PowerShell one for UTF-16. */
export const parseDotEnv = (path: string): Record<string, string> =>
  parse(decode(readFileSync(path), 'UTF-8'));
