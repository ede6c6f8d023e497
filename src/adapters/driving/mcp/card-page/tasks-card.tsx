import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { idOf, objectsIn, textAt, type JsonObject } from '../../../../domain/base/json.js';
import type { Notice } from '../../../../domain/base/notices.js';
import { Board } from './board.js';
import { Folded, Switch } from './controls.js';
import { distinctNames } from './distinct-names.js';
import { useLocale, valueText } from './locale.js';
import { isLate, TaskItem } from './task-item.js';

const MOST_LISTED = 10;

function List(props: { rows: JsonObject[]; item: (row: JsonObject) => VNode }): VNode {
  return (
    <Folded items={props.rows} most={MOST_LISTED}>
      {(shown) => <ul class="list">{shown.map(props.item)}</ul>}
    </Folded>
  );
}

export function TaskSearch({ tasks }: { tasks: JsonObject[] }): VNode {
  const locale = useLocale();
  const { words } = locale;
  const [view, setView] = useState<'list' | 'board'>('list');
  if (tasks.length === 0) return <p>{words.noTasks}</p>;
  const overdue = tasks.filter((task) => isLate(task) === true).length;
  const nameOf = distinctNames(
    tasks.map(({ assignedTo = null }) => assignedTo),
    locale,
  );
  const hasStages = tasks.every(({ stage }) => stage === null || idOf(stage) !== undefined);
  return (
    <>
      <header>
        <h1>
          {words.tasks} <span class="quiet">{tasks.length}</span>
          {overdue > 0 && <span class="late"> · {words.overdueCount(overdue)}</span>}
        </h1>
        {hasStages && (
          <Switch
            label={words.view}
            options={[
              ['list', words.list],
              ['board', words.board],
            ]}
            chosen={view}
            choose={setView}
          />
        )}
      </header>
      {view === 'board' ? (
        <Board tasks={tasks} nameOfPerson={nameOf} />
      ) : (
        <List rows={tasks} item={(task) => <TaskItem task={task} nameOfPerson={nameOf} />} />
      )}
    </>
  );
}

function Mention({ mention }: { mention: JsonObject }): VNode {
  const locale = useLocale();
  return (
    <li class="task">
      <span class="title">{textAt(mention, 'text')}</span>
      <span class="details quiet">
        {valueText(mention.by, locale)} · #{idOf(mention.task)} {textAt(mention, 'task', 'title')}
      </span>
      <time class="deadline" dateTime={textAt(mention, 'createdAt')}>
        {valueText(mention.createdAt, locale)}
      </time>
    </li>
  );
}

interface SectionProps {
  work: JsonObject;
  notices: Notice[];
  name: string;
  heading: string;
}

function Section({ work, notices, name, heading }: SectionProps): VNode {
  const { words } = useLocale();
  const rows = objectsIn(work[name]);
  const cause = textAt(work, 'unavailable', name);
  // What did not fit the answer leaves a marker in its place.
  const isCut = [work[name]].flat().length > rows.length;
  const hasMore = isCut || notices.some(({ data }) => data?.section === name);
  const count = hasMore ? `${rows.length}+` : rows.length || words.none;
  const item = (row: JsonObject): VNode =>
    name === 'mentions' ? (
      <Mention mention={row} />
    ) : (
      <TaskItem task={row} isOverdue={name === 'overdue'} />
    );
  return (
    <section aria-label={heading}>
      <h2>
        {heading} <span class="quiet">{cause === undefined ? count : words.unavailable}</span>
      </h2>
      {cause !== undefined && <p class="warning">{cause}</p>}
      {rows.length > 0 && <List rows={rows} item={item} />}
    </section>
  );
}

export function MyWork(props: Pick<SectionProps, 'work' | 'notices'>): VNode {
  const { words } = useLocale();
  return (
    <>
      <h1>{words.myWork}</h1>
      <Section {...props} name="overdue" heading={words.overdue} />
      <Section {...props} name="due_today" heading={words.dueToday} />
      <Section {...props} name="next" heading={words.next} />
      <Section {...props} name="mentions" heading={words.mentions} />
    </>
  );
}
