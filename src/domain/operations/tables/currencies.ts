const CURRENCIES: [code: string, spelling: RegExp][] = [
  ['UAH', /^(uah|₴|грн|грив(ня|ні|ень))$/],
  ['USD', /^(usd|\$|us\$|дол)$/],
  ['EUR', /^(eur|€|євро)$/],
  ['GBP', /^(gbp|£)$/],
  ['PLN', /^(pln|zł)$/],
];

const UNIT = /[\p{L}\p{Sc}]{1,7}\.?/u.source;
const AROUND_A_NUMBER = new RegExp(
  `^(?<sign>[-−–+(]?)\\s*(?<before>${UNIT})?\\s*(?<digits>[-−–+(]?\\s*\\d[\\d\\s.,'’]*?[-−)]?)\\s*(?<after>${UNIT})?(?<close>[-−)]?)$`,
  'u',
);

/** `1 234,56 грн` as its number and its currency. Nothing, if it names none. */
export function readAmount(text: string): { digits: string; currency: string } | undefined {
  const {
    sign = '',
    before,
    digits = '',
    after,
    close = '',
  } = (text.length < 50 && /[^\d.,-]/.test(text)
    ? AROUND_A_NUMBER.exec(text.trim())?.groups
    : undefined) ?? {};
  if ((before === undefined) === (after === undefined)) return undefined;
  const unit = (before ?? after ?? '').toLowerCase().replace(/\.$/, '');
  const [currency] = CURRENCIES.find(([, spelling]) => spelling.test(unit)) ?? [];
  return currency === undefined ? undefined : { digits: sign + digits + close, currency };
}
