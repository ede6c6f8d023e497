import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { Folded } from './controls.js';
import { groupName, numberAt, type Groups, type Measure } from './groups.js';
import { useLocale } from './locale.js';

const MOST_ROWS = 12;

/** A table with a bar in each row, so that a screen reader and the eye get the same numbers. */
export function Bars({ groups, measure }: { groups: Groups; measure: Measure }): VNode {
  const { rows, groupings } = groups;
  const values = rows.map((row) => numberAt(row, measure) ?? 0);
  const x = scaleLinear([Math.min(0, ...values), Math.max(0, ...values)], [0, 100]);
  const extent = (value = 0): Record<string, string> => ({
    marginLeft: `${x(Math.min(0, value))}%`,
    width: `${Math.abs(x(value) - x(0))}%`,
  });
  return (
    <Folded items={rows} most={MOST_ROWS}>
      {(shown) => (
        <table class="bars" aria-label={measure.name}>
          <tbody>
            {shown.map((row) => (
              <tr>
                <th scope="row">{groupName(groupings, row)}</th>
                <td class="track" aria-hidden="true">
                  <div class="bar" style={extent(numberAt(row, measure))} />
                </td>
                <td class="number">{measure.text(row)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Folded>
  );
}

export function Numbers({ groups, measures }: { groups: Groups; measures: Measure[] }): VNode {
  const { rows, groupings } = groups;
  const { words } = useLocale();
  return (
    <Folded items={rows} most={MOST_ROWS}>
      {(shown) => (
        <div class="scrolls" role="region" aria-label={words.table} tabIndex={0}>
          <table class="numbers">
            <thead>
              <tr>
                <th scope="col">{groupings.map(({ name }) => name).join(' · ')}</th>
                {measures.map(({ name }) => (
                  <th scope="col">{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row) => (
                <tr>
                  <th scope="row">{groupName(groupings, row)}</th>
                  {measures.map(({ text }) => (
                    <td class="number">{text(row)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Folded>
  );
}

/** Where nothing is grouped, there is nothing to draw. */
export function Totals({ groups: { rows, measures } }: { groups: Groups }): VNode {
  return (
    <dl class="totals">
      {measures.map(({ name, text }) => (
        <div>
          <dt class="quiet">{name}</dt>
          <dd>{rows.map(text)}</dd>
        </div>
      ))}
    </dl>
  );
}
