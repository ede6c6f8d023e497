import { forAgent } from '../../base/notices.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { enumTitles } from '../../core/read/enum-values.js';
import { isDateOnly, isEnum, isTime, targetOf } from '../../platform/field-kinds.js';
import type { Slip, Statement, TextComparison } from '../../ports/sql.js';
import type { SqlCatalog } from './sql-catalog.js';

const SLIPS: Record<Slip, string> = {
  division:
    'Two integers are divided, which drops the fraction: 40 / 100 is 0. Write 100.0, or 1.0 * x.',
  'date-part': "strftime gives text, which equals no number. Compare it with '2027' or '01'.",
};

async function trapIn(
  context: ReadContext,
  catalog: SqlCatalog,
  comparison: TextComparison,
): Promise<string | undefined> {
  const { table, column, text, isEquality, endsAtText } = comparison;
  const [{ field } = {}, name] = [catalog.columnAt(comparison), `${table}.${column}`];
  if (!field) return undefined;
  if (isEnum(field)) {
    const values = [...(await enumTitles(context, field)).keys()];
    if (!isEquality || values.includes(text)) return undefined;
    return `${name} is never ${quote(text)}. Its values are: ${listSome(values, 30)}.`;
  }
  if (isTime(field) && !/^\d{4}(?:$|-\d\d(?:$|-\d\d(?:$| \d)))/.test(text))
    return `${name} is written as '2027-01-25 18:00:00', and ${quote(text)} is compared with it as mere text.`;
  if (isTime(field) && !isDateOnly(field) && text.length === 10 && (isEquality || endsAtText))
    return `${name} has a time of day, so all of ${text} is later than ${quote(text)}. For whole days, compare date(${column}).`;
  const holds = targetOf(field)
    ? 'an id: join its table for the title'
    : field.type === 'boolean' && '0 or 1';
  return holds && !/^\d+$/.test(text)
    ? `${name} is never ${quote(text)}. It is ${holds}.`
    : undefined;
}

/** Valid SQL that is very likely not what was meant, and would answer with too few rows. */
export async function noteTraps(
  context: ReadContext,
  catalog: SqlCatalog,
  statement: Statement,
): Promise<void> {
  const traps = await Promise.all(
    statement.comparisons.map((one) => trapIn(context, catalog, one)),
  );
  traps.push(...statement.slips.map((slip) => SLIPS[slip]));
  for (const trap of new Set(traps)) if (trap !== undefined) context.note(forAgent('risk', trap));
}
