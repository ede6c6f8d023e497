import { stringify } from 'csv-stringify/sync';

/** Text that starts like a formula is escaped; a negative number is left a number. */
export function writeCsv(lines: (string | number)[][]): string {
  return stringify(lines, {
    escape_formulas: true,
    cast: { number: (number) => ({ value: String(number), escape_formulas: false }) },
  });
}
