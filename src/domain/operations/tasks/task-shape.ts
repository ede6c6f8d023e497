import { isJsonObject } from '../../base/json.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { withoutSecondDescription } from '../../core/trimming/second-description.js';
import { withStatusWord } from '../../core/trimming/stage-status.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';

export const PERSON: Projection = { id: true, fullName: true };

/** What a task shows in a list, and after a write. */
export const TASK_SUMMARY: Projection = {
  title: true,
  deadline: true,
  stage: { id: true, name: true, status: { value: true } },
  assignedTo: PERSON,
  project: { id: true, title: true },
  priority: { id: true, value: true },
};

export const TASK_DETAILS: Projection = {
  ...TASK_SUMMARY,
  shortID: true,
  htmlDescription: true,
  plainDescription: true,
  resultText: true,
  type: { id: true, title: true },
  workflow: { id: true, name: true },
  author: PERSON,
  watchers: PERSON,
  editors: PERSON,
  tags: { id: true, name: true },
  parent: { id: true, title: true },
  children: { id: true, title: true, closedAt: true },
  attachments: { id: true, fileName: true },
  plannedStartDate: true,
  plannedEndDate: true,
  estimatedDuration: true,
  spentTime: true,
  createdAt: true,
  updatedAt: true,
  closedAt: true,
  closedBy: PERSON,
};

/** Trims a task that was read with one of the projections above, and adds its deadline in local time. */
export function taskPresenter({ calendar }: ReadContext): (task: Row) => Row {
  return (task) => {
    const { stage, deadline } = task;
    return withoutSecondDescription({
      ...task,
      ...(isJsonObject(stage) && { stage: withStatusWord(stage) }),
      ...(typeof deadline === 'string' && { due: calendar.local(deadline) }),
    });
  };
}
