import type { VNode } from 'preact';
import { idOf, type Json, type JsonObject } from '../../../../domain/base/json.js';
import { Folded } from './controls.js';
import { distinctNames } from './distinct-names.js';
import { useLocale } from './locale.js';
import { OPEN_STATUSES, statusOf, TaskItem } from './task-item.js';

const MOST_IN_COLUMN = 5;

/** An answer lacks the order of the stages, so they go from waiting to ended. */
const STATUS_ORDER = [undefined, ...OPEN_STATUSES, 'other', 'completed', 'cancelled'];

function rankOf(task: JsonObject): number {
  const status = statusOf(task);
  return STATUS_ORDER.indexOf(STATUS_ORDER.includes(status) ? status : 'other');
}

const stageId = (task: JsonObject): number => idOf(task.stage) ?? 0;

export function Board({
  tasks,
  nameOfPerson,
}: {
  tasks: JsonObject[];
  nameOfPerson: (person: Json) => string;
}): VNode {
  const locale = useLocale();
  const inOrder = tasks.toSorted((a, b) => rankOf(a) - rankOf(b) || stageId(a) - stageId(b));
  const stages = new Map(inOrder.map((task) => [stageId(task), task.stage ?? null]));
  const nameOf = distinctNames([...stages.values()], locale);
  return (
    <div class="board">
      {[...stages].map(([id, stage]) => {
        const name = stage === null ? locale.words.noStage : nameOf(stage);
        const own = tasks.filter((task) => stageId(task) === id);
        return (
          <section aria-label={name}>
            <h2>
              {name} <span class="quiet">{own.length}</span>
            </h2>
            <Folded items={own} most={MOST_IN_COLUMN}>
              {(shown) => (
                <ul>
                  {shown.map((task) => (
                    <TaskItem task={task} nameOfPerson={nameOfPerson} hidesStage />
                  ))}
                </ul>
              )}
            </Folded>
          </section>
        );
      })}
    </div>
  );
}
