import * as z from 'zod';
import type { BackupFolder } from '../../ports/backups.js';
import type { Row } from '../../ports/records-api.js';
import { damaged, parsedPart } from './backup-format.js';
import { idOfLine, linesOf } from './json-lines.js';

const rowShape = z.custom<Row>((row) => typeof row === 'object' && row !== null && 'id' in row);

/** One entity's file, whose rows are in the order of their ids. */
export class SavedTable {
  /** Where some rows start, so that a later page is not read from the top. */
  private readonly places: { id: number; offset: number }[] = [];

  constructor(
    private readonly folder: BackupFolder,
    private readonly part: string,
  ) {}

  /** The rows with ids above `after`. Only those that are `wanted` are parsed. */
  async *rows(after = 0, wanted?: Set<number>): AsyncGenerator<Row[]> {
    const { folder, part, places } = this;
    const from = places.findLast(({ id }) => id <= after + 1)?.offset;
    const last = wanted ? [...wanted].reduce((most, id) => Math.max(most, id), 0) : Infinity;
    let previous = 0;
    for await (const { offset, lines } of linesOf(folder, part, from)) {
      if (offset > (places.at(-1)?.offset ?? 0))
        places.push({ id: idOfLine(lines[0] ?? ''), offset });
      const rows: Row[] = [];
      for (const line of lines) {
        const id = idOfLine(line);
        if (!(id > previous)) throw damaged(folder, `${part} is not in the order of its ids`);
        previous = id;
        if (id > after && (wanted?.has(id) ?? true))
          rows.push(parsedPart(folder, part, line, rowShape));
      }
      if (rows.length > 0) yield rows;
      if (previous >= last) return;
    }
  }
}
