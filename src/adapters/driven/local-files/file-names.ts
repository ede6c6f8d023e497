import filenamify from 'filenamify';
import { parse } from 'node:path';

/** File systems take 255, and a taken name needs room for its number. */
const MAX_NAME_BYTES = 200;
const EXTENSION = /\.[^.]{1,16}$/u;

function shortened(name: string): string {
  const extension = EXTENSION.exec(name)?.[0] ?? '';
  const stem = name.slice(0, name.length - extension.length);
  const room = new Uint8Array(MAX_NAME_BYTES - Buffer.byteLength(extension));
  // This never takes half of a letter.
  return stem.slice(0, new TextEncoder().encodeInto(stem, room).read) + extension;
}

/** A stranger's name as one that any system can store, that is not hidden, and that is no path. */
export function safeName(name: string): string {
  const legal = filenamify(name.replace(/[\u202A-\u202E\u2066-\u2069]/g, ''), {
    replacement: '_',
    maxLength: Infinity,
  });
  // The library splits й and ї into a letter and a mark.
  const safe = shortened(legal.normalize('NFC'));
  return (
    safe.replace(/^\.|[. ]$/g, '_').replace(/^(con|prn|aux|nul|com\d|lpt\d)\./i, '$1_.') || 'file'
  );
}

/** `report.pdf`, then `report (1).pdf` and so on. */
export function numbered(file: string, number: number): string {
  const { name, ext } = parse(file);
  return number === 0 ? file : `${name} (${number})${ext}`;
}
