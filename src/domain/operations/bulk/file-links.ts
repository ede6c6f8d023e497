import { SuppaError } from '../../base/errors.js';
import { idOf, idsIn, mapValues, objectOr, type Json, type JsonObject } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { ENVELOPE } from '../../platform/field-kinds.js';

/** A row that is yet to be created goes by this plus its number, which is past any real id. */
const UNMADE = 2 ** 52;

/** The row of the file that an id stands in for, if it is no real one. */
export const rowBehind = (id: number): number | undefined =>
  id > UNMADE ? id - UNMADE : undefined;

export const awaitsRow = (value: Json | undefined = null): boolean =>
  idsIn([value].flat()).some((id) => rowBehind(id) !== undefined);

/** What a cell may call a row of its own file: a field, and the text in it. */
export const nameKey = (field: string, text: string): string => `${field} ${fold(text)}`;

/** The links from rows of a file to other rows of it, whose records may not exist yet. */
export class FileLinks {
  /** The names of the fields that point into the entity itself. */
  readonly fields = new Set<string>();
  private readonly rowsByName = new Map<string, number[]>();
  /** By row, the id of its record or the stand-in for one. */
  private readonly ids: number[] = [];
  private readonly refused = new Set<number>();

  addName(name: string, row: number): void {
    const rows = this.rowsByName.get(name) ?? [];
    if (rows.at(-1) !== row) rows.push(row);
    this.rowsByName.set(name, rows);
  }

  rowsNamed(names: string[]): number[] {
    return [...new Set(names.flatMap((name) => this.rowsByName.get(name) ?? []))];
  }

  /** With no id, the row is to be created. */
  settle(row: number, id = UNMADE + row): void {
    this.ids[row] = id;
  }

  refuse(row: number): void {
    this.refused.add(row);
  }

  /** The ids of the rows that `item` names. A row that is not checked yet, as in a loop, has none. */
  idsOf(rows: number[], item: Json): number[] {
    const lost = rows.find((row) => this.refused.has(row) && !(row in this.ids));
    if (lost === undefined) return rows.flatMap((row) => this.ids[row] ?? []);
    throw new SuppaError(
      'conflict',
      `${quote(item)} names row ${lost}, which is refused.`,
      'Mend that row.',
    );
  }

  /** With the ids that the rows it names have got by now. Fails if one has got none. */
  linked(value: Json): Json {
    return replaced(value, (row) => {
      const id = this.ids[row] ?? UNMADE + row;
      if (rowBehind(id) === undefined) return { id };
      throw new SuppaError(
        'conflict',
        `It points at row ${row}, which was not created.`,
        'Mend that row.',
      );
    });
  }

  linkedRow(values: JsonObject): JsonObject {
    return this.mapLinks(values, (value) => this.linked(value));
  }

  /** For a preview: `{"row": 7}` stands for the record that row 7 will make. */
  shown(values: JsonObject): JsonObject {
    return this.mapLinks(values, (value) => replaced(value, (row) => ({ row })));
  }

  private mapLinks(values: JsonObject, map: (value: Json) => Json, prefix = ''): JsonObject {
    if (this.fields.size === 0) return values;
    return mapValues(values, (value, name) => {
      if (name === ENVELOPE) return this.mapLinks(objectOr(value), map, `${ENVELOPE}.`);
      return this.fields.has(prefix + name) ? map(value) : value;
    });
  }
}

function replaced(value: Json, by: (row: number) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => replaced(item, by));
  const row = rowBehind(idOf(value) ?? 0);
  return row === undefined ? value : by(row);
}

/** Groups rows so that each comes after those that it names. Loops, and what hangs on them, come last. */
export function inLevels<Line extends { number: number }>(
  lines: Line[],
  namedBy: (line: Line) => number[],
): Line[][] {
  const waits = new Map(lines.map(({ number }) => [number, 0]));
  const followers = new Map<number, Line[]>();
  for (const line of lines) {
    const awaited = namedBy(line).filter((row) => waits.has(row));
    waits.set(line.number, awaited.length);
    for (const row of awaited) if (!followers.get(row)?.push(line)) followers.set(row, [line]);
  }
  const isFreed = ({ number }: Line): boolean =>
    waits.set(number, (waits.get(number) ?? 0) - 1).get(number) === 0;
  const levels: Line[][] = [];
  let level = lines.filter(({ number }) => waits.get(number) === 0);
  while (level.length > 0) {
    levels.push(level.sort((a, b) => a.number - b.number));
    level = level.flatMap(({ number }) => followers.get(number) ?? []).filter(isFreed);
  }
  const rest = lines.filter(({ number }) => waits.get(number) !== 0);
  return rest.length > 0 ? [...levels, rest] : levels;
}
