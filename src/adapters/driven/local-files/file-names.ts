import filenamify from 'filenamify';
import { parse } from 'node:path';

/** A stranger's name as one that any system can store, that is not hidden, and that is no path. */
export function safeName(name: string): string {
  // 100 letters fit the 255 bytes of a name in Cyrillic too.
  const safe = filenamify(name.replace(/[\u202A-\u202E\u2066-\u2069]/g, ''), {
    replacement: '_',
    maxLength: 100,
    // The library splits й and ї into a letter and a mark.
  }).normalize('NFC');
  return (
    safe.replace(/^\.|[. ]$/g, '_').replace(/^(con|prn|aux|nul|com\d|lpt\d)\./i, '$1_.') || 'file'
  );
}

/** `report.pdf`, then `report (1).pdf` and so on. */
export function numbered(file: string, number: number): string {
  const { name, ext } = parse(file);
  return number === 0 ? file : `${name} (${number})${ext}`;
}
