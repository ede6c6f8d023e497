/** The first three letters of each month, in English and in Ukrainian. */
const MONTHS = [
  'jan feb mar apr may jun jul aug sep oct nov dec',
  'січ лют бер кві тра чер лип сер вер жов лис гру',
].flatMap((names) => names.split(' '));

const DAY_FIRST =
  /^(?<day>\d{1,2})[\s/-](?<month>\p{L}{3,9})\.?(?:[\s,/-]+(?<year>\d{4})|[/-](?<short>\d\d)(?![\d:]))/u;
const MONTH_FIRST = /^(?<month>\p{L}{3,9})\.?\s(?<day>\d{1,2}),?\s(?<year>\d{4})/u;

/** As Excel reads a year of two digits. */
export const fullYear = (year: string): string =>
  year.length === 2 ? (Number(year) < 30 ? '20' : '19') + year : year;

/** `25 січня 2027`, `25/Jan/27` and `Jan 25, 2027` as `2027-1-25`. Any other text stays as it is. */
export function withMonthAsNumber(text: string): string {
  const found = DAY_FIRST.exec(text) ?? MONTH_FIRST.exec(text);
  const { day = '', month = '', short = '', year = fullYear(short) } = found?.groups ?? {};
  const at = MONTHS.indexOf(month.slice(0, 3).toLowerCase());
  return found && at !== -1
    ? `${year}-${(at % 12) + 1}-${day}${text.slice(found[0].length)}`
    : text;
}
