import type { DateTime } from 'luxon';
import { groupName, numberAt, type Groups, type Measure } from './groups.js';
import { startOf, type Period } from './periods.js';

/** As many as there are colours and dashes to tell them apart. */
const MOST_SERIES = 6;

/** `step` counts periods from the first. A point with no value breaks the line. */
export type Point = { step: number; value: number | undefined; isFilled?: boolean };

export interface Timeline {
  period: Period;
  first: DateTime;
  lastStep: number;
  series: { name: string; points: Point[] }[];
  hasUndated: boolean;
}

/** An answer skips the periods with no records, and a line must not glide over them. */
function withGaps(points: Point[], lastStep: number, value: number | undefined): Point[] {
  const taken = new Set(points.map(({ step }) => step));
  const edges = new Set([0, lastStep, ...points.flatMap(({ step }) => [step - 1, step + 1])]);
  const gaps = [...edges].filter((step) => step >= 0 && step <= lastStep && !taken.has(step));
  return [...points, ...gaps.map((step) => ({ step, value, isFilled: true }))].sort(
    (a, b) => a.step - b.step,
  );
}

/** Nothing, unless the groups make a few lines over at least two periods. */
export function timelineOf(
  { rows, groupings }: Groups,
  measure: Measure,
  isPart: boolean,
): Timeline | undefined {
  const axis = groupings.find(({ period }) => period);
  if (!axis?.period) return undefined;
  const { key, period } = axis;
  const others = groupings.filter((grouping) => grouping !== axis);
  const dated = rows
    .flatMap((row) => {
      const start = startOf(row[key], period);
      return start ? [{ start, name: groupName(others, row), value: numberAt(row, measure) }] : [];
    })
    .sort((a, b) => a.start.toMillis() - b.start.toMillis());
  const first = dated[0]?.start;
  if (!first) return undefined;
  const points = dated.map((one) => ({
    ...one,
    step: Math.round(one.start.diff(first, period).as(period)),
  }));
  const lastStep = points.at(-1)?.step ?? 0;
  const names = [...new Set(points.map(({ name }) => name))];
  if (lastStep === 0 || names.length > MOST_SERIES) return undefined;
  // In a part of the groups, a missing one may just have been cut off.
  const missing = measure.isAdditive && !isPart ? 0 : undefined;
  const series = names.map((name) => ({
    name,
    points: withGaps(
      points.filter((point) => point.name === name),
      lastStep,
      missing,
    ),
  }));
  return { period, first, lastStep, series, hasUndated: dated.length < rows.length };
}
