import { stringify } from 'safe-stable-stringify';
import { entriesOf, objectsIn, patched, type JsonObject } from '../../base/json.js';
import { listSome } from '../../base/text/quote.js';
import type { CallContext } from '../../core/operation/call-context.js';
import type { Plan } from '../../core/operation/plan.js';
import { assertNameFree } from '../../core/write/rules/form-rules.js';
import type { Row } from '../../ports/records-api.js';
import { assertSound } from './assert-sound.js';
import { allElements, childrenOf, gridOf, nameOf } from './layout.js';
import { assertLaidOutInData, formUpdate, type StoredForm } from './stored-form.js';

export type ElementChanges = Record<'added' | 'changed' | 'removed', string[]>;

export function elementChanges(before: JsonObject[], after: JsonObject[]): ElementChanges {
  const contents = (elements: JsonObject[]): Map<string, string | undefined> =>
    new Map(
      allElements(elements).map((element) => [
        nameOf(element),
        stringify({ ...element, schema: childrenOf(element).map(nameOf) }),
      ]),
    );
  const [old, next] = [contents(before), contents(after)];
  return {
    added: [...next.keys()].filter((name) => !old.has(name)),
    changed: [...next.keys()].filter((name) => old.has(name) && old.get(name) !== next.get(name)),
    removed: [...old.keys()].filter((name) => !next.has(name)),
  };
}

export interface FormChange {
  /** The keys of the data column that change. Its others stay. */
  data?: JsonObject;
  name?: string | undefined;
  /** What the preview shows beside the names of the elements that change. */
  proposed: JsonObject;
  current: JsonObject;
}

export async function planFormChange(
  context: CallContext,
  form: StoredForm,
  change: FormChange,
): Promise<Plan<Row>> {
  await assertNameFree(context, change.name, form.row.id);
  const touchesData = entriesOf(change.data ?? {}).length > 0;
  const data = patched(form.data, change.data ?? {});
  const elements = objectsIn(data.formShema);
  if (touchesData) {
    assertLaidOutInData(form);
    await assertSound(context, { elements, columns: gridOf(data) }, form);
  }
  const changes = elementChanges(form.elements, elements);
  return {
    target: form.target,
    proposed: { ...change.proposed, ...changes },
    current: change.current,
    basis: form.row,
    warnings:
      changes.removed.length > 0 ? [`The form loses ${listSome(changes.removed, 50)}.`] : [],
    async *steps() {
      yield formUpdate(form, { name: change.name, ...(touchesData && { data }) });
      return { id: form.row.id, name: change.name ?? form.row.name, ...changes };
    },
  };
}
