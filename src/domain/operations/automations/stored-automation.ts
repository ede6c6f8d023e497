import { SuppaError } from '../../base/errors.js';
import { mapValues, type JsonObject } from '../../base/json.js';
import { recordId } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Steps, Target } from '../../core/call/plan.js';
import { subjectId, titleArgument } from '../../core/read/name-or-id.js';
import { listedItem } from '../../core/read/read-listing.js';
import { AUTOMATIONS } from '../../platform/entity-names.js';
import type { Automation, AutomationSummary, Graph } from '../../ports/automations.js';
import { graphDifferences } from './graph-differences.js';

export const automationArguments = {
  automation_id: recordId.optional(),
  automation: titleArgument.describe('Or its name'),
};

export async function namedAutomation(
  context: PlanContext,
  { automation, automation_id }: Arguments<typeof automationArguments>,
): Promise<Automation> {
  const kind = { entity: AUTOMATIONS, nameField: 'name', needsWholeName: true };
  const given = { what: 'automation', name: automation, id: automation_id };
  return readAutomation(context, await subjectId(context, kind, given));
}

export async function readAutomation(context: PlanContext, id: number): Promise<Automation> {
  await context.claim(AUTOMATIONS, [id]);
  return listedItem(context, context.codecs.automations.automations(), id);
}

export const automationTarget = ({ summary }: Automation): Target => ({
  entity: AUTOMATIONS,
  id: summary.id,
  title: summary.name,
});

/** Writing over a graph that could not be read would destroy it. */
export function draftOf({ draft }: Automation): Graph {
  if (draft) return draft;
  throw new SuppaError(
    'unconfirmed',
    "This graph's nodes or connections have a shape that the vendor's sources do not show.",
    `Read it with get_record on ${AUTOMATIONS}.`,
  );
}

/** The sources only read automations, so the record is read again to see that it took the write. */
export async function* writeAutomation(
  context: PlanContext,
  { stored, summary }: Automation,
  values: JsonObject,
  shows: (after: Automation) => boolean,
): Steps<AutomationSummary> {
  const before = mapValues(values, (_value, column) => stored[column] ?? null);
  yield { kind: 'update', entity: AUTOMATIONS, id: stored.id, values, before };
  if (context.isRehearsal) return summary;
  const after = await readAutomation(context, stored.id);
  if (shows(after)) return after.summary;
  throw new SuppaError(
    'unconfirmed',
    'The tenant took the write, but the automation does not show it.',
    "Check the automation in Suppa's own editor.",
  );
}

export const isSameGraph = (stored: Graph | undefined, wanted: Graph): boolean =>
  stored !== undefined && graphDifferences(stored, wanted).length === 0;
