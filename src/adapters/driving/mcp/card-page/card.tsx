import type { VNode } from 'preact';
import { isJsonObject, objectsIn, textAt } from '../../../../domain/base/json.js';
import { ChangeCard, Failure } from './change-card.js';
import { ChartCard } from './chart-card.js';
import { Notices } from './controls.js';
import { argumentsOf, type Arguments, type Host } from './host.js';
import { useLocale } from './locale.js';
import type { Reply } from './reply.js';
import { MyWork, TaskSearch } from './tasks-card.js';

interface Props {
  /** The arguments of the tool, once the host has sent them. */
  input: Arguments | undefined;
  reply: Reply;
  host: Host;
}

function Content({ input, reply, host }: Props): VNode {
  const { words, zone } = useLocale();
  const { facts, value } = reply;
  if (!facts) return <p class="quiet">{words.noFacts}</p>;
  if (facts.kind === 'running')
    return (
      <p class="quiet" role="status">
        {words.stillRunning}
      </p>
    );
  if (facts.kind === 'applied') return <ChangeCard host={host} first={reply} />;
  if (!('route' in facts)) return <Failure reply={reply} />;
  const { route } = facts;
  const args = input && argumentsOf(route, input);
  if (facts.kind === 'preview')
    return <ChangeCard host={host} first={reply} call={args && { route, args }} />;

  // A query that was saved to a file has no rows to show.
  if (route.operation === 'query' && isJsonObject(value))
    return <p>{textAt(value, 'name') ?? textAt(value, 'path')}</p>;
  const rows = objectsIn([value].flat());
  const offset = Number(args?.offset ?? 0);
  const isPart = rows.length > 0 && (facts.hasMore || offset > 0);
  const part = facts.kind === 'chart' ? words.someGroups : words.someTasks;
  return (
    <>
      {facts.kind === 'chart' ? (
        <ChartCard rows={rows} operation={route.operation} legend={facts.legend} isPart={isPart} />
      ) : isJsonObject(value) ? (
        <MyWork work={value} notices={facts.notices} />
      ) : (
        <TaskSearch tasks={rows} />
      )}
      {isPart && <p class="warning">{part(offset + 1, offset + rows.length)}</p>}
      <Notices notices={facts.notices} />
      {facts.kind === 'tasks' && rows.length > 0 && <p class="quiet">{words.timesIn(zone)}</p>}
    </>
  );
}

/** A runner of the compact listing gets a card for every answer, and most need none. */
export function Card(props: Props): VNode | null {
  const kind = props.reply.facts?.kind;
  if (kind === 'nothing' || kind === 'standing') return null;
  return (
    <main>
      <Content {...props} />
    </main>
  );
}
