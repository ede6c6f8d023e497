import { entriesOf, textAt, type JsonObject } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { idRanges, quote } from '../../base/text/quote.js';
import type { Explanation } from '../../core/call/plan.js';
import type { Columns } from './columns.js';
import type { Table } from './open-table.js';
import { describeRefusal, someRefusals } from './refusals.js';
import type { Survey } from './survey.js';

const MOST_NAMED = 100;

/** What the import does not take of the file, each part with its reason. */
export type LeftOut = {
  ignored_columns?: JsonObject;
  left_out_rows?: { rows: string; reason: string }[];
};

export function leftOutOf({ ignored }: Columns, { leftOut }: Table): LeftOut {
  const byReason = new Map<string, number[]>();
  for (const { row, reason } of leftOut.toSorted((a, b) => a.row - b.row))
    if (!byReason.get(reason)?.push(row)) byReason.set(reason, [row]);
  const columns = [...ignored]
    .slice(0, MOST_NAMED)
    .map(([header, why]) => [header || '(no header)', why] as const);
  const rows = [...byReason].map(([reason, numbers]) => ({ rows: idRanges(numbers), reason }));
  const rest = [...byReason.values()].slice(MOST_NAMED).flat();
  return {
    ...(columns.length > 0 && { ignored_columns: Object.fromEntries(columns) }),
    ...(rows.length > 0 && {
      left_out_rows: [
        ...rows.slice(0, MOST_NAMED),
        ...(rest.length > 0
          ? [{ rows: idRanges(rest), reason: 'For reasons like those above.' }]
          : []),
      ],
    }),
  };
}

/** What is imported, but not quite as the file has it. */
export function lossWarnings({ reader }: Survey): Remark[] {
  return [...reader.droppedLinks].map(([header, count]) =>
    forPerson(
      'loss',
      `${count} of the cells in ${quote(header)} have a link, and only their text is imported.`,
      `Клітинок із посиланням у стовпці ${quote(header)}: ${count}. Імпортується лише їхній текст.`,
    ),
  );
}

/** What a dry run says beside its rows: how the file was read, and what is left out of it. */
export function explainImport(
  { unchanged, refusals }: Survey,
  columns: Columns,
  leftOut: LeftOut,
): Explanation {
  const { ignored_columns = {}, left_out_rows = [] } = leftOut;
  return {
    skipped: { unchanged, refused: refusals.length },
    summary: {
      ...(refusals.length > 0 && { refusals: someRefusals(refusals) }),
      columns: Object.fromEntries([...columns.used].map(([header, { name }]) => [header, name])),
      ...leftOut,
    },
    details: {
      columns: [...columns.used].map(([header, { name }]) =>
        header === name ? name : `${header} → ${name}`,
      ),
      ignored_columns: entriesOf(ignored_columns).map(
        ([name, why]) => `${name}: ${textAt(why) ?? ''}`,
      ),
      left_out_rows: left_out_rows.map(
        ({ rows, reason }) => `${/^\d+$/.test(rows) ? 'Row' : 'Rows'} ${rows}: ${reason}`,
      ),
      refusals: someRefusals(refusals).map(describeRefusal),
    },
  };
}
