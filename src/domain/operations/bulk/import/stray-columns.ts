import { invalidArgument } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { unlikeness } from '../../../base/text/nearest.js';
import { listSome, quote } from '../../../base/text/quote.js';
import type { Slot } from '../../../core/read/slots.js';
import { textsOf } from '../../../core/read/titles.js';
import { isNumber, isTime } from '../../../platform/field-kinds.js';
import { isBlankCell, isDash } from '../../tables/blank-cells.js';
import type { Columns } from '../../tables/columns.js';
import type { Table } from '../../tables/open-table.js';
import { looksLikeDate } from '../../tables/row-facts.js';
import { amountIn } from '../../tables/running-sums.js';
const ROWS_SAMPLED = 200;

const DEBIT = /дебет|витрат|видат|списан|расход|debit|withdraw|paid out|money out/i;
const CREDIT = /кредит|надходж|зарахув|прих[іо]д|credit|deposit|paid in|money in/i;

type Kind = 'amounts' | 'dates';

/** Row numbers, ids, phones and accounts are digits too. */
function areCodes(header: string, texts: string[]): boolean {
  if (!texts.every((text) => /^\+?\d+$/.test(text))) return false;
  const isCounting =
    texts.length > 1 && texts.every((text, at) => Number(text) === Number(texts[0]) + at);
  const isLong = texts.some((text) => /^0\d|^\+?\d{8}/.test(text));
  return (
    isCounting ||
    isLong ||
    /^[#№]|(?:^|[^\p{L}])(?:id|no|код|номер|mcc|мфо)(?:$|[^\p{L}])/iu.test(header)
  );
}

function kindOf(header: string, cells: Json[]): Kind | undefined {
  const texts = cells.map((cell) => (textsOf(cell)[0] ?? '').trim());
  const isFull = (count: number): boolean => count > 0 && count >= texts.length * 0.9;
  if (isFull(texts.filter(looksLikeDate).length)) return 'dates';
  const amounts = cells.filter((cell) => amountIn(cell, {}) !== undefined);
  return isFull(amounts.length) && !areCodes(header, texts) ? 'amounts' : undefined;
}

async function sampleOfColumns(table: Table, columns: Columns): Promise<Map<string, Json[]>> {
  const cellsOf = new Map<string, Json[]>();
  let rows = 0;
  for await (const { keys, cells, doubt } of table.records()) {
    for (const [at, header] of keys.entries()) {
      const name = header || columns.letterAt(at);
      const [known, cell = null] = [cellsOf.get(name) ?? [], cells[at]];
      if (!doubt && !isBlankCell(cell) && !isDash(cell)) known.push(cell);
      cellsOf.set(name, known);
    }
    if ((rows += 1) === ROWS_SAMPLED) break;
  }
  return cellsOf;
}

const unlikenessOf = (header: string, { field }: Slot): number =>
  Math.min(...[field.name, ...Object.values(field.title)].map((name) => unlikeness(header, name)));

/** An import that ignored a statement's amounts would make its records all the same, and call it done. */
export async function assertNoStrayColumn(table: Table, columns: Columns): Promise<void> {
  const sample = await sampleOfColumns(table, columns);
  const free = columns.unfilled([...sample.keys()]);
  const strays = [...sample].flatMap(([header, cells]) => {
    const kind = columns.isKnown(header) ? undefined : kindOf(header, cells);
    const slots = free.filter(
      ({ field }) => kind && (kind === 'dates' ? isTime(field) : isNumber(field)),
    );
    return kind && slots.length > 0 ? { header, kind, slots } : [];
  });
  if (strays.length === 0) return;
  const likely = new Map<string, string | null>(strays.map(({ header }) => [header, null]));
  const options = strays.flatMap(({ header, slots }) =>
    // Among unlike names, the order of the columns and of the fields decides.
    slots.map((slot) => ({
      header,
      name: slot.name,
      score: Math.min(unlikenessOf(header, slot), 0.6),
    })),
  );
  for (const { header, name } of options.sort((a, b) => a.score - b.score))
    if (likely.get(header) === null && ![...likely.values()].includes(name))
      likely.set(header, name);
  const [debit, credit] = [DEBIT, CREDIT].map((words) =>
    strays.find(({ header, kind }) => kind === 'amounts' && words.test(header)),
  );
  const amount = debit?.slots[0]?.name;
  if (debit && credit && debit !== credit && amount !== undefined) {
    for (const [header, name] of likely) if (name === amount) likely.set(header, null);
    likely.set(debit.header, `-${amount}`).set(credit.header, amount);
  }
  const unfilled = [...new Set(options.map(({ name }) => name))];
  throw invalidArgument(
    `No field matches ${listSome(strays.map(({ header, kind }) => `${quote(header)} (${kind})`))}, while no column fills ${listSome(unfilled)}. Nothing was written.`,
    `Name the field of each in mapping_json, or null to leave it out. Likely: ${JSON.stringify(Object.fromEntries(likely))}.`,
  );
}
