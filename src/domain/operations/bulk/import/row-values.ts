import { invalidArgument } from '../../../base/errors.js';
import { isJsonObject, mapValues, textAt, type Json } from '../../../base/json.js';
import { problemOf } from '../../../core/load/drafts.js';
import { isTranslated, keyText } from '../../../core/load/keys.js';
import type { Problem, SourceRow } from '../../../core/load/source.js';
import { valueIn, type Slot } from '../../../core/read/slots.js';
import { textsOf } from '../../../core/read/titles.js';
import { isHtmlText } from '../../../platform/field-kinds.js';
import type { Row } from '../../../ports/records-api.js';

/** What Excel leaves of a phone number or a barcode when it saves CSV. */
const SHORTENED = /^\d[.,]\d+E\+\d\d$/;

/** A cell's refusal. The column takes the place of the field's name. */
export function cellProblem(
  column: string | undefined,
  slot: Slot | undefined,
  error: unknown,
): Problem {
  const reason = problemOf(error)
    .reason.replace(`${slot?.field.name ?? ''}: `, '')
    .replace('Nothing was written. ', '');
  return { reason, field: column };
}

/** Has one value worked out once the row's record is known. */
export function settleLater(
  row: SourceRow,
  slot: Slot,
  column: string,
  valueFor: (record: Row | undefined) => Json | Promise<Json>,
): void {
  const earlier = row.complete;
  row.complete = async (record) => {
    try {
      row.values.set(slot, await valueFor(record));
    } catch (error) {
      return cellProblem(column, slot, error);
    }
    return earlier?.(record);
  };
}

/** Whether what the cell means depends on what its record holds. */
export const dependsOnRecord = ({ field }: Slot, cell: string, isKey: boolean): boolean =>
  isHtmlText(field) ||
  SHORTENED.test(cell) ||
  (isKey && (cell !== cell.trim() || field.type === 'multi-language'));

/** What a record holds just as it is typed stays so: it is not cleaned, trimmed or refused. */
export function valueOver(record: Row | undefined, slot: Slot, cell: string, value: Json): Json {
  const current = record ? valueIn(record, slot) : null;
  if (cell === current) return current;
  // A plain key names its record in whichever language, and translates nothing.
  if (isTranslated(slot) && textsOf(current).map(keyText).includes(keyText(cell))) return current;
  if (isTranslated(slot) && isJsonObject(value))
    return mapValues(value, (text) => textAt(text)?.trim() ?? text);
  if (slot.field.type !== 'text' || isHtmlText(slot.field)) return value;
  // A space after a key cannot be seen in a sheet.
  if (!SHORTENED.test(cell)) return cell.trim();
  throw invalidArgument(
    `A spreadsheet has shortened this number to ${cell}, and its digits are lost.`,
    'Import the XLSX, or format the column as text.',
  );
}

/** The latest time that a cell of `updatedAt` can mean, since a spreadsheet may drop its seconds. */
export function latestMeant(time: Json): number {
  const instant = Date.parse(textAt(time) ?? '');
  return instant + (instant % 1000 > 0 ? 0 : instant % 60_000 > 0 ? 999 : 59_999);
}
