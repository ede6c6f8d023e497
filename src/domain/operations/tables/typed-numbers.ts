import { invalidArgument } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';

export const DECIMAL_SIGNS = { point: '.', comma: ',' } as const;

export interface NumberHabits {
  /** What the caller says the decimal sign is. */
  decimal?: keyof typeof DECIMAL_SIGNS | undefined;
  /** The file's delimiter, which hints at it. */
  delimiter?: string | undefined;
  /** Signs that may group thousands here, whatever the delimiter hints. */
  doubted?: ReadonlySet<string> | undefined;
}

const GROUPED = /^[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*)?$/;
const EITHER = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** The sign that this number shows to be no decimal one: the comma, for `1,234.50` and for `2.5`. */
export function groupingSignIn(text: string): string | undefined {
  const decimal = /\d([.,])\d{1,2}[-)]?\s*$/.exec(text)?.[1];
  return decimal && (decimal === '.' ? ',' : '.');
}

/** A spreadsheet shows 15 digits, and its sums leave noise past them. */
export const asShown = (number: number): number =>
  Number.isInteger(number) ? number : Number(number.toPrecision(15));

/** `1,234` is a thousand to some and a fraction to others. */
function decimalSign(digits: string, { decimal, delimiter, doubted }: NumberHabits): string {
  if (decimal) return DECIMAL_SIGNS[decimal];
  const last = /[.,](?=\d*$)/.exec(digits)?.[0] ?? '.';
  if (!EITHER.test(digits))
    return digits.indexOf(last) === digits.lastIndexOf(last) ? last : last === '.' ? ',' : '.';
  if (last === (delimiter === ';' ? ',' : '.') && !doubted?.has(last)) return last;
  throw invalidArgument(
    `${quote(digits)} can mean ${digits.replace(last, '')} or ${digits.replace(last, '.')} with a fraction.`,
    'Give decimal=point or decimal=comma.',
  );
}

/** A number as people and spreadsheets write it, or nothing if it is none. */
export function readTypedNumber(text: string, habits: NumberHabits): number | undefined {
  // Most are plain, and no habit changes what they mean.
  if (habits.decimal !== 'comma' && /^-?\d{1,15}(?:\.\d\d?)?$/.test(text)) return Number(text);
  const compact = text
    .trim()
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, '')
    .replace(/[−–]/g, '-')
    .replace(/^\((.*)\)$|^(.*[\d.,])\s?-$/, '-$1$2')
    .replace(/^([+-])\s+/, '$1');
  const [, sign = '', digits, exponent = ''] =
    /^([+-]?)([\d.,]*\d[.,]?)(e[+-]?\d{1,3})?$/i.exec(compact) ?? [];
  if (digits === undefined) return undefined;
  const [whole = '', fraction = '', ...rest] = digits.split(decimalSign(digits, habits));
  if (rest.length > 0 || /\D/.test(fraction) || (/\D/.test(whole) && !GROUPED.test(whole)))
    return undefined;
  return Number(`${sign}${whole.replace(/\D/g, '')}.${fraction}0${exponent}`);
}
