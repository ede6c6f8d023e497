import { invalidArgument, toSuppaError } from '../../base/errors.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { TableReading } from '../../ports/tables.js';
import { Columns } from '../tables/columns.js';
import { earlyLines, isValue } from '../tables/find-header.js';
import { namesIn } from '../tables/header-rows.js';
import type { Readings } from '../tables/open-table.js';

/** The columns of a file that is for no entity. It knows the names of the header that was found. */
class FileColumns extends Columns {
  constructor(private readonly header: string[] | undefined) {
    super('', [], {});
  }

  override isKnown(name: string): boolean {
    return name !== '' && (this.header?.includes(name) ?? true);
  }
}

/** A year or a month may head a column. */
const isData = (name: string): boolean => isValue(name) && !/^(?:19|20)\d\d(?:-\d\d)?$/.test(name);

type Early = { number: number; names: string[]; filled: number };

/** Rows of words with no gap between them, and the width of the rows of data under them. */
type Block = { rows: Early[]; dataWidth: number };

/** `rival` is a row that may as well be the header. */
type Found = { name: string; header?: Early | undefined; rival?: Early | undefined; width: number };

const widthOf = (rows: Early[]): number => Math.max(0, ...rows.map(({ filled }) => filled));

function blocksIn(rows: Early[]): Block[] {
  const blocks: Block[] = [];
  for (const row of rows) {
    const last = blocks.at(-1);
    if (row.names.some(isData)) {
      if (last) last.dataWidth = Math.max(last.dataWidth, row.filled);
    } else if (last?.rows.at(-1)?.number === row.number - 1) last.rows.push(row);
    else blocks.push({ rows: [row], dataWidth: 0 });
  }
  return blocks;
}

/** The first of the widest rows. An earlier one may lack a name, as over row numbers. */
function widestIn(rows: Early[]): Early | undefined {
  const most = widthOf(rows);
  const endOf = (row: Early | undefined): number | undefined => row?.names.findLastIndex(Boolean);
  const end = endOf(rows.find(({ filled }) => filled === most));
  return rows.find(
    (row) => row.filled === most || (row.filled + 1 === most && most > 2 && endOf(row) === end),
  );
}

/** A table of words alone starts at its first row of more than one cell. */
function headerOfWords(blocks: Block[]): Early | undefined {
  const [longest] = blocks.toSorted((a, b) => b.rows.length - a.rows.length);
  const rows = longest?.rows ?? [];
  return rows.find(({ filled }) => filled > 1 && filled * 2 > widthOf(rows)) ?? rows[0];
}

/** The words over the widest data. A preamble or a signature has no data under it, or narrower data. */
async function headerOf(reading: TableReading): Promise<Found> {
  const rows: Early[] = [];
  for await (const { number, cells } of earlyLines(reading))
    rows.push({ number, names: namesIn(cells), filled: namesIn(cells).filter(Boolean).length });
  const [blocks, found] = [blocksIn(rows), { name: reading.name, width: widthOf(rows) }];
  const fitOf = (block: Block): number => Math.min(widthOf(block.rows), block.dataWidth);
  const [block] = blocks.toSorted((a, b) => fitOf(b) - fitOf(a));
  const dataWidth = widthOf(rows.filter(({ names }) => names.some(isData)));
  if (dataWidth * 2 <= found.width) return { ...found, header: headerOfWords(blocks) };
  if (!block || fitOf(block) * 2 <= dataWidth) return found;
  const [header, last] = [widestIn(block.rows), block.rows.at(-1)];
  const isRival =
    header === block.rows.at(-2) &&
    last &&
    last.filled >= block.dataWidth &&
    last.names.every((name, at) => name === '' || name !== header?.names[at]);
  return { ...found, header, rival: isRival ? last : undefined };
}

function onlySheet(found: Found[]): Found | undefined {
  const [sheet, ...others] = found.filter(({ width }) => width > 0);
  if (!sheet || others.length === 0) return sheet;
  throw invalidArgument(
    `The workbook has the sheets ${listSome([sheet, ...others].map(({ name }) => quote(name)))}.`,
    'Choose one with sheet, as in {"bank":{"file_path":"…","sheet":"1"}}.',
  );
}

/** A wrong delimiter leaves the header whole, though it may split the rows at their decimal commas. */
function bestSplit(found: Found[]): Found | undefined {
  const scoreOf = ({ header, width }: Found): number =>
    header && (header.filled > 1 || !/[;,\t|]/.test(header.names.join('')))
      ? 1 + header.filled
      : Math.min(width, 2) / 2;
  return found.toSorted((a, b) => scoreOf(b) - scoreOf(a))[0];
}

/** An import finds a header by its entity's fields. Here its look has to do. */
export async function columnsOfFile(
  { source, readings }: Readings,
  row: number | undefined,
): Promise<Columns> {
  if (source.format.startsWith('json')) return new FileColumns(undefined);
  const results = await Promise.allSettled(readings.map(headerOf));
  const found = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  const failure = results.find((result) => result.status === 'rejected');
  if (failure && found.length === 0) throw toSuppaError(failure.reason);
  const best = source.format === 'workbook' ? onlySheet(found) : bestSplit(found);
  if (row !== undefined || !best || best.width === 0) return new FileColumns(undefined);
  const { header, rival } = best;
  if (header && !rival) return new FileColumns(header.names);
  throw invalidArgument(
    header && rival
      ? `The header of ${source.file.name} may be row ${header.number} or row ${rival.number}.`
      : `No row of ${source.file.name} looks like a header.`,
    'Give its number as header_row, or 0 if there is none: the columns are then A, B, C.',
  );
}
