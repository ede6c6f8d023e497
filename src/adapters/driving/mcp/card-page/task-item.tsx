import type { VNode } from 'preact';
import {
  entriesOf,
  idOf,
  omitKeys,
  textAt,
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

function Deadline({ task, isOverdue }: { task: JsonObject; isOverdue?: boolean }): VNode | null {
  const locale = useLocale();
  const deadline = textAt(task, 'deadline');
  if (deadline === undefined) return null;
  const isLate = isOverdue ?? (Date.parse(deadline) < Date.now() && isOpen(task));
  return (
    <span class={isLate ? 'deadline late' : 'deadline'}>
      {isLate !== false && <b>{isLate ? locale.words.overdue : locale.words.deadlinePassed} </b>}
      <time dateTime={deadline}>{timeText(deadline, locale)}</time>
    </span>
  );
}

interface Props {
  task: JsonObject;
  /** Set where the server has judged it. */
  isOverdue?: boolean;
  hidesStage?: boolean;
}

export function TaskItem({ task, isOverdue, hidesStage }: Props): VNode {
  const locale = useLocale();
  const priority = textAt(task, 'priority', 'value');
  const related = [hidesStage ? null : task.stage, task.assignedTo, task.project];
  const details = [
    ...related.filter((one) => one != null).map((one) => valueText(one, locale)),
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
