import Big from 'big.js';
import { toCardinal as english } from 'n2words/en-US';
import { toCardinal as ukrainian } from 'n2words/uk-UA';

type Forms = [one: string, few: string, many: string];
type Currency = { whole: Forms; part: Forms; isFeminine?: true };

const CENTS: Forms = ['цент', 'центи', 'центів'];
const plain = (one: string, many = `${one}s`): Forms => [one, many, many];

const CURRENCIES: Record<string, Record<string, Currency | undefined> | undefined> = {
  uk: {
    UAH: {
      whole: ['гривня', 'гривні', 'гривень'],
      part: ['копійка', 'копійки', 'копійок'],
      isFeminine: true,
    },
    USD: { whole: ['долар США', 'долари США', 'доларів США'], part: CENTS },
    EUR: { whole: ['євро', 'євро', 'євро'], part: CENTS },
  },
  en: {
    UAH: { whole: plain('hryvnia'), part: plain('kopiyka') },
    USD: { whole: plain('US dollar'), part: plain('cent') },
    EUR: { whole: plain('euro'), part: plain('cent') },
  },
};

function formFor(language: string, count: number, [one, few, many]: Forms): string {
  const rule = new Intl.PluralRules(language).select(count);
  return rule === 'one' ? one : rule === 'few' ? few : many;
}

/** As on an invoice: the whole in words, and the hundredths in figures. Nothing, for another language or currency. */
export function amountInWords(amount: Big, language: string, code = 'UAH'): string | undefined {
  const currency = CURRENCIES[language]?.[code.toUpperCase()];
  if (!currency) return undefined;
  const [whole = '0', part = '00'] = amount.abs().toFixed(2, Big.roundHalfUp).split('.');
  // The library spells Ukrainian with a Latin i.
  const words =
    language === 'uk'
      ? ukrainian(whole, { gender: currency.isFeminine ? 'feminine' : 'masculine' }).replaceAll(
          'i',
          'і',
        )
      : english(whole);
  const sign = amount.round(2).lt(0) ? (language === 'uk' ? 'мінус ' : 'minus ') : '';
  return `${sign}${words} ${formFor(language, Number(whole), currency.whole)} ${part} ${formFor(language, Number(part), currency.part)}`;
}
