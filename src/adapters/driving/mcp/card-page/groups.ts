import { textAt, type JsonObject } from '../../../../domain/base/json.js';
import type { Legend, LegendColumn } from '../../../../domain/ports/presentation.js';
import { distinctNames } from './distinct-names.js';
import { numberText, valueText, type Locale } from './locale.js';
import { periodOf, periodText, startOf, type Period } from './periods.js';

export interface Column {
  key: string;
  name: string;
  text: (row: JsonObject) => string;
}

export type Grouping = Column & { period: Period | undefined };

/** Where `isAdditive`, a group with no records has 0, and not an unknown value. */
export type Measure = Column & { isNumber: boolean; isAdditive: boolean };

/** Grouped rows. Unless a legend gives their roles, the keys before `count` name the group, and the rest measure it. */
export interface Groups {
  rows: JsonObject[];
  groupings: Grouping[];
  measures: Measure[];
}

function groupingOf(
  key: string,
  rows: JsonObject[],
  locale: Locale,
  titles?: LegendColumn,
): Grouping {
  const { words } = locale;
  const values = rows.map((row) => row[key] ?? null);
  const named = periodOf(key);
  // A plain field may be called `fiscal_year` too.
  const period =
    named && values.every((one) => one === null || startOf(one, named)) ? named : undefined;
  const titled = new Map(Object.entries(titles?.values ?? {}));
  const nameOf = distinctNames(values, locale);
  return {
    key,
    period,
    name: period
      ? `${titles?.title ?? key.slice(0, -period.length - 1)} (${words.periods[period]})`
      : (titles?.title ?? words.columns.get(key) ?? key),
    text(row) {
      const start = period && startOf(row[key], period);
      if (start) return periodText(start, period, locale);
      return titled.get(textAt(row, key) ?? '') ?? nameOf(row[key] ?? null);
    },
  };
}

function measureOf(
  key: string,
  rows: JsonObject[],
  locale: Locale,
  titles?: LegendColumn,
): Measure {
  const { columns, functions } = locale.words;
  const [prefix = '', ...field] = key.split('_');
  const role = titles?.role;
  const fn = role ? undefined : functions.get(prefix);
  const titled = new Map(Object.entries(titles?.values ?? {}));
  return {
    key,
    name:
      fn === undefined
        ? ((role && titles.title) ?? columns.get(key) ?? key)
        : `${fn}: ${titles?.title ?? field.join('_')}`,
    isNumber: role !== 'detail' && rows.some((row) => typeof row[key] === 'number'),
    isAdditive: !role && (fn === undefined || prefix === 'sum'),
    text({ [key]: value }) {
      if (value == null) return '—';
      // A whole number among details may be an id or a year.
      return typeof value === 'number' && (role !== 'detail' || titles?.decimals !== undefined)
        ? numberText(value, locale, titles?.decimals)
        : (titled.get(textAt(value) ?? '') ?? valueText(value, locale));
    },
  };
}

export function readGroups(
  rows: JsonObject[],
  locale: Locale,
  columns: Legend['columns'] = {},
): Groups {
  const keys = Object.keys(rows[0] ?? {});
  const isLabel = (key: string, at: number): boolean =>
    columns[key]?.role ? columns[key].role === 'label' : at < keys.indexOf('count');
  return {
    rows,
    groupings: keys.filter(isLabel).map((key) => groupingOf(key, rows, locale, columns[key])),
    measures: keys
      .filter((key, at) => !isLabel(key, at))
      .map((key) => measureOf(key, rows, locale, columns[key])),
  };
}

export const groupName = (groupings: Grouping[], row: JsonObject): string =>
  groupings.map(({ text }) => text(row)).join(' · ');

export function numberAt(row: JsonObject, { key }: Measure): number | undefined {
  const value = row[key];
  return typeof value === 'number' ? value : undefined;
}
