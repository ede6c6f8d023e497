import { hasCode, type SuppaError } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';

const MOST_SHOWN = 10;

export type Refusal = { row: number; column?: string | undefined; reason: string };

/** Failures that are about one row, after which the other rows can go on. */
export const isAboutRow = (error: unknown): error is SuppaError =>
  hasCode(
    error,
    'invalid_argument',
    'not_found',
    'ambiguous',
    'conflict',
    'tenant_refused',
    'forbidden',
  );

export const describeRefusal = ({ row, column, reason }: Refusal): string =>
  `Row ${row}${column === undefined ? '' : `, column ${quote(column)}`}: ${reason}`;

export const someRefusals = (refusals: Refusal[], most = MOST_SHOWN): Refusal[] =>
  refusals.toSorted((a, b) => a.row - b.row).slice(0, most);

/** Any other failure is thrown on. */
export function refusalOf(row: number, error: unknown): Refusal {
  if (!isAboutRow(error)) throw error;
  return { row, reason: `${error.message} ${error.next}` };
}
