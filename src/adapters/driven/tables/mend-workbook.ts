import { unzipSync, zipSync } from 'fflate';
import { cellRef, parseCellRef } from 'hucre/xlsx';

const LARGEST_UNPACKED = 100_000_000;
const MOST_LINKS_IN_RANGES = 1_000_000;

/** Rewrites a part of the archive into an equal one that the reader gets right. */
type Mend = (xml: string) => string;

/** The reader refuses a workbook with a sheet of another kind. As an empty one it keeps its number. */
const chartSheetsAsEmpty: Mend = (xml) =>
  xml.replace(
    /(<(?:\w+:)?Relationship\s[^<>]*\bType=["'])[^"'<>]*\/(?:chartsheet|dialogsheet|xl(?:Intl)?Macrosheet)(?=["'])/g,
    '$1http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet',
  );

/** The reader drops plain text that stands before formatted runs. */
const plainTextAsRun: Mend = (xml) =>
  xml.replace(
    /(<(\w+:|)(?:si|is)>\s*)(<\2t(?:\s[^<>]*)?>[^<]*<\/\2t>)(?=\s*<\2r[\s>])/g,
    '$1<$2r>$3</$2r>',
  );

/** The reader drops an address that has a `#fragment`, so that travels in the unused tooltip. */
const fragmentsAsTooltips: Mend = (xml) =>
  xml.replace(/<(?:\w+:)?hyperlink\s[^<>]*>/g, (tag) => {
    const bare = tag.replace(/\stooltip=("[^"]*"|'[^']*')/, '');
    return /\sr:id=/i.test(bare) ? bare.replace(/\slocation=/, ' tooltip=') : bare;
  });

/** The reader gives a link over a range of cells to one of them at most. */
const linksCellByCell: Mend = (xml) => {
  let room = MOST_LINKS_IN_RANGES;
  return xml.replace(
    /(<(?:\w+:)?hyperlink\s[^<>]*?\bref=")([A-Z]+\d+):([A-Z]+\d+)("[^<>]*\/>)/g,
    (_all, before: string, first: string, last: string, after: string) => {
      const [from, to] = [parseCellRef(first), parseCellRef(last)];
      const width = Math.max(to.col - from.col + 1, 0);
      const length = Math.max(to.row - from.row + 1, 0) * width;
      // A long address weighs as several, since each cell gets a copy.
      room -= length * Math.ceil((before.length + after.length) / 100);
      if (room < 0) throw new Error('its links cover too many cells');
      const refAt = (at: number): string =>
        cellRef(from.row + Math.floor(at / width), from.col + (at % width));
      return Array.from({ length }, (_none, at) => before + refAt(at) + after).join('');
    },
  );
};

/** Cells with nothing in them but a format, or spaces. */
export const withoutBlankCells: Mend = (xml) =>
  xml.replace(
    /<(\w+:|)c\s[^<>]*\br="[^<>]*(?:\/>|>(?:<\1is><\1t(?:\s[^<>]*)?>\s*<\/\1t><\/\1is>)?<\/\1c>)/g,
    '',
  );

/** Reads only the archive's list of contents. */
function assertUnpacksSmall(bytes: Uint8Array): void {
  let size = 0;
  unzipSync(bytes, { filter: ({ originalSize }) => (size += originalSize) < 0 });
  if (size > LARGEST_UNPACKED) throw new Error(`it unpacks to over ${LARGEST_UNPACKED / 1e6} MB`);
}

/** The reader would give the rows before the break, and no error. */
function assertWhole(name: string, xml: string): void {
  const root = /<((?:\w+:)?(?:worksheet|sst))(?:\s[^<>]*)?(?<!\/)>/.exec(xml.slice(0, 5000))?.[1];
  if (root !== undefined && !xml.includes(`</${root}`)) throw new Error(`${name} is cut short`);
}

/** The same workbook, spelt in the ways that the reader knows. */
export function mendWorkbook(bytes: Uint8Array, ...more: Mend[]): Uint8Array {
  assertUnpacksSmall(bytes);
  const mends = [chartSheetsAsEmpty, plainTextAsRun, fragmentsAsTooltips, linksCellByCell, ...more];
  const parts = unzipSync(bytes);
  let isMended = false;
  for (const [name, part] of Object.entries(parts)) {
    if (!/\.(xml|rels)$/i.test(name)) continue;
    // Markup is ASCII, and Latin-1 carries every other byte through unchanged.
    const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString('latin1');
    assertWhole(name, xml);
    const mended = mends.reduce((text, mend) => mend(text), xml);
    if (mended === xml) continue;
    parts[name] = Buffer.from(mended, 'latin1');
    isMended = true;
  }
  return isMended ? zipSync(parts, { level: 0 }) : bytes;
}
