import type { VNode } from 'preact';
import {
  entriesOf,
  idOf,
  omitKeys,
  textAt,
  type Json,
  type JsonObject,
} from '../../../../domain/base/json.js';
import { timeText, useLocale, valueText } from './locale.js';

export const OPEN_STATUSES = ['active', 'inprogress'];

const PLACED = ['id', 'title', 'deadline', 'due', 'stage', 'assignedTo', 'project', 'priority'];

/** One word in the default answer, and a row of an enum under `fields_json`. */
export const statusOf = (task: JsonObject): string | undefined =>
  textAt(task, 'stage', 'status') ?? textAt(task, 'stage', 'status', 'value');

/** Nothing, where the answer does not say: a task with no stage may have been closed. */
function isOpen(task: JsonObject): boolean | undefined {
  const status = statusOf(task);
  if (status !== undefined) return OPEN_STATUSES.includes(status);
  if (typeof task.closedAt === 'string') return false;
  return task.stage === null && task.closedAt === null ? true : undefined;
}

/** Nothing, where its deadline has passed and the answer does not say whether it is open. */
export const isLate = (task: JsonObject): boolean | undefined =>
  Date.parse(textAt(task, 'deadline') ?? '') < Date.now() && isOpen(task);

function Deadline({ task, isOverdue }: { task: JsonObject; isOverdue?: boolean }): VNode | null {
  const locale = useLocale();
  const deadline = textAt(task, 'deadline');
  if (deadline === undefined) return null;
  const late = isOverdue ?? isLate(task);
  return (
    <span class={late ? 'deadline late' : 'deadline'}>
      {late !== false && <b>{late ? locale.words.overdue : locale.words.deadlinePassed} </b>}
      <time dateTime={deadline}>{timeText(deadline, locale)}</time>
    </span>
  );
}

interface Props {
  task: JsonObject;
  /** Set where the server has judged it. */
  isOverdue?: boolean;
  hidesStage?: boolean;
  /** Tells namesakes apart. */
  nameOfPerson?: (person: Json) => string;
}

export function TaskItem({ task, isOverdue, hidesStage, nameOfPerson }: Props): VNode {
  const locale = useLocale();
  const priority = textAt(task, 'priority', 'value');
  const { stage, assignedTo, project } = task;
  const named = (one: Json | undefined): string[] => (one == null ? [] : [valueText(one, locale)]);
  const assignee = assignedTo && nameOfPerson ? [nameOfPerson(assignedTo)] : named(assignedTo);
  const details = [
    ...(hidesStage ? [] : named(stage)),
    ...(assignedTo === null ? [locale.words.unassigned] : assignee),
    ...named(project),
    ...entriesOf(omitKeys(task, PLACED)).map(([key, one]) => `${key}: ${valueText(one, locale)}`),
  ];
  return (
    <li class="task">
      <span class="title">
        <span class="quiet">#{idOf(task)}</span> {textAt(task, 'title')}
      </span>
      <span class="details quiet">
        {priority !== undefined && priority !== 'normal' && (
          <span class="tag" data-priority={priority}>
            {locale.words.priorities.get(priority) ?? priority}
          </span>
        )}
        {details.join(' · ')}
      </span>
      <Deadline task={task} isOverdue={isOverdue} />
    </li>
  );
}
