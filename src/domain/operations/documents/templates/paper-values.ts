import Big from 'big.js';
import { DateTime } from 'luxon';
import { isBlank, type Json } from '../../../base/json.js';
import { htmlText } from '../../../base/text/html-text.js';
import { DAY_MS } from '../../../base/time/daily-offsets.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { inLanguage } from '../../../core/read/titles.js';
import {
  isDateOnly,
  isHtmlText,
  isNumber,
  isTime,
  isWholeNumber,
} from '../../../platform/field-kinds.js';
import type { Filling } from '../../../ports/documents.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

/** A value on its way through a placeholder's filters. Whole numbers have no `places`. */
export type PaperValue =
  | { kind: 'text'; text: string; isNo?: boolean }
  | { kind: 'number'; amount: Big; places?: number | undefined }
  | { kind: 'time'; time: DateTime; isDay: boolean }
  | undefined;

export const asText = (text: string | undefined): PaperValue =>
  text ? { kind: 'text', text } : undefined;

/** Whether a section on this value is shown. */
export const isSet = (value: PaperValue): boolean =>
  value !== undefined &&
  (value.kind === 'number' ? !value.amount.eq(0) : value.kind === 'time' || !value.isNo);

export const asMoney = (amount: Big): PaperValue => ({
  kind: 'number',
  amount: amount.round(2, Big.roundHalfUp),
  places: 2,
});

export function paperValue(
  { calendar, language }: ReadContext,
  field: FieldSchema,
  value: Json,
): PaperValue {
  if (isBlank(value)) return undefined;
  if (typeof value === 'boolean')
    return {
      kind: 'text',
      text: (language === 'uk' ? ['ні', 'так'] : ['no', 'yes'])[Number(value)] ?? '',
      isNo: !value,
    };
  const text = inLanguage(value, language) ?? JSON.stringify(value);
  if (isNumber(field)) {
    const own = Big(text).toFixed().split('.')[1]?.length ?? 0;
    return {
      kind: 'number',
      amount: Big(text),
      places: isWholeNumber(field) ? undefined : Math.max(own, field.definition.decimalPlaces ?? 0),
    };
  }
  if (!isTime(field)) return asText(isHtmlText(field) ? htmlText(text) : text);
  const isDay = isDateOnly(field);
  return {
    kind: 'time',
    time: DateTime.fromISO(isDay ? text.slice(0, 10) : text, {
      zone: calendar.zone,
      locale: language,
    }),
    isDay,
  };
}

/** A whole number may be a year or a code, so its digits are not grouped. */
function numberText(amount: Big, places: number | undefined, language: string): string {
  if (places === undefined) return amount.toFixed();
  return new Intl.NumberFormat(language, {
    minimumFractionDigits: places,
    maximumFractionDigits: places,
  }).format(amount.toNumber());
}

export function fillingOf(value: PaperValue, language: string): Filling {
  if (value?.kind === 'number')
    return {
      text: numberText(value.amount, value.places, language),
      number: value.amount.toNumber(),
    };
  if (value?.kind !== 'time') return { text: value?.text ?? '' };
  const days = value.time.setZone('utc', { keepLocalTime: true });
  return {
    days: (value.isDay ? days.startOf('day') : days).toMillis() / DAY_MS,
    text: value.time.toFormat(
      `${language === 'uk' ? 'dd.MM.yyyy' : 'd MMM yyyy'}${value.isDay ? '' : ' HH:mm'}`,
    ),
  };
}
