import type * as z from 'zod';
import type { Json } from '../../base/json.js';
import type { BackupFolder } from '../../ports/backups.js';
import { damaged, parsedPart } from './backup-format.js';

const NEWLINE = 0x0a;
/** No reply of a tenant's is longer, so no row is. */
const LONGEST_LINE = 64 * 1024 * 1024;

/** Whole lines, with the place in bytes at which they start. */
export type Lines = { offset: number; lines: string[] };

export const toLines = (items: Json[]): Uint8Array =>
  new TextEncoder().encode(items.map((item) => `${JSON.stringify(item)}\n`).join(''));

export async function* linesOf(
  folder: BackupFolder,
  part: string,
  from = 0,
): AsyncGenerator<Lines> {
  const decoder = new TextDecoder();
  let [offset, read, open] = [from, from, ''];
  for await (const chunk of folder.read(part, from)) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const text = open + decoder.decode(chunk.subarray(0, end));
      yield { offset, lines: text.slice(0, -1).split('\n') };
      [offset, open] = [read + end, ''];
    }
    open += decoder.decode(chunk.subarray(end), { stream: true });
    read += chunk.length;
    if (read - offset > LONGEST_LINE) throw damaged(folder, `${part} has a line that never ends`);
  }
  if (read > offset) throw damaged(folder, `${part} is cut short`);
}

export async function itemsOf<Item>(
  folder: BackupFolder,
  part: string,
  shape: z.ZodType<Item>,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const { lines } of linesOf(folder, part))
    for (const line of lines) items.push(parsedPart(folder, part, line, shape));
  return items;
}

/** Each row is written with its id first, so that a line can be passed over unparsed. */
export const idOfLine = (line: string): number => Number(/^\{"id":(\d+)[,}]/.exec(line)?.[1]);
