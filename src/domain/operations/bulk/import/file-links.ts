import { SuppaError } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { fold } from '../../../base/text/names.js';
import { quote } from '../../../base/text/quote.js';
import { standInFor } from '../../../core/load/drafts.js';
import type { RowState } from '../../../core/load/source.js';

/** What a cell may call a row of its own file: a field, and the text in it. */
export const nameKey = (field: string, text: string): string => `${field} ${fold(text)}`;

/** The links from rows of a file to other rows of it, whose records may not exist yet. */
export class FileLinks {
  private readonly rowsByName = new Map<string, number[]>();

  constructor(private readonly stateOf: (row: number) => RowState) {}

  addName(name: string, row: number): void {
    const rows = this.rowsByName.get(name) ?? [];
    if (rows.at(-1) !== row) rows.push(row);
    this.rowsByName.set(name, rows);
  }

  rowsNamed(names: string[]): number[] {
    return [...new Set(names.flatMap((name) => this.rowsByName.get(name) ?? []))];
  }

  /** The ids of the rows that `item` names, or their stand-ins. A row that is not checked yet, as in a loop, has none. */
  idsOf(rows: number[], item: Json): number[] {
    return rows.map(this.stateOf).flatMap((state) => {
      if (state.isRepeat) return [];
      if (state.id !== undefined || state.action === undefined) return state.id ?? [];
      state.isPointedAt = true;
      if (state.action === 'create') return standInFor(state);
      throw new SuppaError(
        'conflict',
        `${quote(item)} names row ${state.number}, which is ${state.action === 'refused' ? 'refused' : 'left alone'}.`,
        'Mend that row.',
      );
    });
  }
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
