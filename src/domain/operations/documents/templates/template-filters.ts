import Big from 'big.js';
import { invalidArgument } from '../../../base/errors.js';
import { amountInWords } from './amount-in-words.js';
import { asMoney, asText, fillingOf, type PaperValue } from './paper-values.js';

/** `operands` are the arguments as values: a number as it is written, or a field's. */
type Given = { value: PaperValue; args: string[]; operands: PaperValue[]; language: string };

interface TemplateFilter {
  takes: 'number' | 'time' | 'any';
  gives: 'number' | 'text';
  /** Its one argument is a number, or a field that holds one. */
  hasOperand?: true;
  apply: (given: Given) => PaperValue;
}

const arithmetic = (work: (amount: Big, operand: Big) => Big): TemplateFilter => ({
  takes: 'number',
  gives: 'number',
  hasOperand: true,
  apply: ({ value, operands: [operand] }) =>
    value?.kind === 'number' && operand?.kind === 'number'
      ? asMoney(work(value.amount, operand.amount))
      : undefined,
});

const share = (amount: Big, percent: Big): Big =>
  amount.times(percent).div(100).round(2, Big.roundHalfUp);

/** People write Excel's `dd.mm.yyyy` or `DD.MM.YYYY`, where Luxon would read minutes and whole dates. */
function luxonFormat(typed: string): string {
  return typed.replace(/'[^']*'|[DY]+|[Hh]+:mm|m+/g, (token) =>
    token.startsWith('m') ? token.toUpperCase() : /^[DY]/.test(token) ? token.toLowerCase() : token,
  );
}

export const TEMPLATE_FILTERS = new Map<string, TemplateFilter>(
  Object.entries<TemplateFilter>({
    times: arithmetic((amount, by) => amount.times(by)),
    plus: arithmetic((amount, more) => amount.plus(more)),
    minus: arithmetic((amount, less) => amount.minus(less)),
    percent: arithmetic(share),
    with_vat: arithmetic((amount, rate) => amount.plus(share(amount, rate))),
    vat_inside: arithmetic((amount, rate) => amount.times(rate).div(rate.abs().plus(100))),
    money: {
      takes: 'number',
      gives: 'number',
      apply: ({ value }) => (value?.kind === 'number' ? asMoney(value.amount) : undefined),
    },
    words: {
      takes: 'number',
      gives: 'text',
      apply({ value, args: [named, currency], language }) {
        if (value?.kind !== 'number') return undefined;
        const words = amountInWords(
          value.amount,
          named ?? (language === 'uk' ? 'uk' : 'en'),
          currency,
        );
        if (words !== undefined) return asText(words);
        throw invalidArgument(
          'words takes uk or en, and then UAH, USD or EUR.',
          'Write {amount | words:uk:UAH}.',
        );
      },
    },
    date: {
      takes: 'time',
      gives: 'text',
      apply: ({ value, args, language }) =>
        value?.kind === 'time'
          ? asText(
              args.length > 0
                ? value.time.toFormat(luxonFormat(args.join(':')))
                : fillingOf({ ...value, isDay: true }, language).text,
            )
          : undefined,
    },
    capital: {
      takes: 'any',
      gives: 'text',
      apply: ({ value, language }) =>
        asText(fillingOf(value, language).text.replace(/^./u, (first) => first.toUpperCase())),
    },
    or: {
      takes: 'any',
      gives: 'text',
      apply: ({ value, args }) => value ?? { kind: 'text', text: args.join(':') },
    },
  }),
);
