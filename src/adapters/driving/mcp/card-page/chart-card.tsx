import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { JsonObject } from '../../../../domain/base/json.js';
import type { Legend } from '../../../../domain/ports/presentation.js';
import { Switch } from './controls.js';
import { Bars, Numbers, Totals } from './group-tables.js';
import { readGroups, type Groups } from './groups.js';
import { LineChart } from './line-chart.js';
import { useLocale } from './locale.js';
import { timelineOf } from './timeline.js';

function Chart({ groups, isPart }: { groups: Groups; isPart: boolean }): VNode {
  const { words } = useLocale();
  const drawable = groups.measures.filter(({ isNumber }) => isNumber);
  // Every answer has a count, so a sum or an average is what was asked for.
  const asked = drawable.find(({ key }) => !words.columns.has(key)) ?? drawable[0];
  const [key, setKey] = useState(asked?.key);
  const [chosen, setView] = useState<'line' | 'bars' | 'table'>();
  const measure = drawable.find((one) => one.key === key);
  if (!measure) return <Numbers groups={groups} measures={groups.measures} />;
  const timeline = timelineOf(groups, measure, isPart);
  const views = timeline ? (['line', 'bars', 'table'] as const) : (['bars', 'table'] as const);
  const view = chosen ?? views[0];
  return (
    <>
      <div class="switches">
        <Switch
          label={words.view}
          options={views.map((one) => [one, words[one]])}
          chosen={view}
          choose={setView}
        />
        {view !== 'table' && drawable.length === 1 && <span class="quiet">{measure.name}</span>}
        {view !== 'table' && (
          <Switch
            label={words.measure}
            options={drawable.map((one) => [one.key, one.name])}
            chosen={measure.key}
            choose={setKey}
          />
        )}
      </div>
      {view === 'line' && timeline && <LineChart timeline={timeline} measure={measure.name} />}
      {view === 'bars' ? (
        <Bars groups={groups} measure={measure} />
      ) : (
        <Numbers groups={groups} measures={view === 'line' ? [measure] : groups.measures} />
      )}
    </>
  );
}

interface Props {
  rows: JsonObject[];
  operation: string;
  legend: Legend | undefined;
  /** Some groups are not among the rows. */
  isPart: boolean;
}

export function ChartCard({ rows, operation, legend, isPart }: Props): VNode {
  const locale = useLocale();
  const { words } = locale;
  const groups = readGroups(rows, locale, legend?.columns);
  const entity = legend?.subject ?? operation;
  const fields = groups.groupings.map(({ name }) => name).join(', ');
  return (
    <>
      <h1>{fields && operation !== 'query' ? words.by(entity, fields) : entity}</h1>
      {legend?.filter.map((text) => (
        <p class="quiet">{text}</p>
      ))}
      {rows.length === 0 && <p>{words.noGroups}</p>}
      {fields ? <Chart groups={groups} isPart={isPart} /> : <Totals groups={groups} />}
    </>
  );
}
