import { scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { VNode } from 'preact';
import { useLocale } from './locale.js';
import { periodText } from './periods.js';
import type { Point, Timeline } from './timeline.js';

const MOST_DOTS = 60;

/** Three at most, which fit a narrow card: the ends, and the middle if a period is there. */
const labelledSteps = (last: number): number[] =>
  last % 2 === 0 ? [0, last / 2, last] : [0, last];

function Legend({ series }: Pick<Timeline, 'series'>): VNode {
  return (
    <ul class="legend">
      {series.map(({ name }, at) => (
        <li class={`series-${at}`}>
          <svg width="24" height="8" aria-hidden="true">
            <path class="stroke" d="M0 4H24" />
          </svg>
          {name}
        </li>
      ))}
    </ul>
  );
}

/** Drawn in percentages, so that it stretches to any width and its text does not. */
export function LineChart({ timeline, measure }: { timeline: Timeline; measure: string }): VNode {
  const locale = useLocale();
  const { series, first, period, lastStep } = timeline;
  const values = series.flatMap(({ points }) => points.flatMap(({ value }) => value ?? []));
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const x = scaleLinear([0, lastStep], [0, 100]);
  const y = scaleLinear([least, most === least ? 1 : most], [100, 0]).nice(4);
  const ticks = y
    .ticks(4)
    .filter((tick) => Number.isInteger(tick) || !values.every(Number.isInteger));
  const path = line<Point>(
    ({ step }) => x(step),
    ({ value }) => y(value ?? 0),
  ).defined(({ value }) => value !== undefined);
  const when = (step: number): string => periodText(first.plus({ [period]: step }), period, locale);
  const short = new Intl.NumberFormat(locale.tag, {
    notation: 'compact',
    maximumSignificantDigits: 3,
  });
  return (
    <figure>
      <svg
        class="plot"
        role="img"
        aria-label={locale.words.lineOf(measure, when(0), when(lastStep))}
      >
        {ticks.map((tick) => (
          <g>
            <line x2="100%" y1={`${y(tick)}%`} y2={`${y(tick)}%`} />
            <text x="-8" y={`${y(tick)}%`} dy="4" text-anchor="end">
              {short.format(tick)}
            </text>
          </g>
        ))}
        {labelledSteps(lastStep).map((step) => (
          <text
            x={`${x(step)}%`}
            y="100%"
            dy="20"
            text-anchor={step === 0 ? 'start' : step === lastStep ? 'end' : 'middle'}
          >
            {when(step)}
          </text>
        ))}
        {series.map(({ points }, at) => (
          <g class={`series-${at}`}>
            <svg viewBox="0 0 100 100" preserveAspectRatio="none">
              <path class="stroke" d={path(points) ?? ''} />
            </svg>
            {points.map(
              ({ step, value, isFilled }) =>
                value !== undefined &&
                !isFilled && (
                  <circle
                    cx={`${x(step)}%`}
                    cy={`${y(value)}%`}
                    r={lastStep > MOST_DOTS ? 1.5 : 3}
                  />
                ),
            )}
          </g>
        ))}
      </svg>
      {series[0]?.name !== '' && <Legend series={series} />}
      {timeline.hasUndated && <figcaption class="quiet">{locale.words.undated}</figcaption>}
    </figure>
  );
}
