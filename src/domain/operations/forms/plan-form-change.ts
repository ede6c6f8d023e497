import { stringify } from 'safe-stable-stringify';
import type { JsonObject } from '../../base/json.js';
import { listSome } from '../../base/text/quote.js';
import type { CallContext } from '../../core/operation/call-context.js';
import type { Plan } from '../../core/operation/plan.js';
import { assertNameFree } from '../../core/write/rules/form-rules.js';
import type { FormChanges } from '../../ports/forms.js';
import type { Row } from '../../ports/records-api.js';
import { assertSound } from './assert-sound.js';
import { allElements, childrenOf, columnsIn, nameOf } from './layout.js';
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

export interface FormChange extends FormChanges {
  /** What the preview shows beside the names of the elements that change. */
  proposed: JsonObject;
  current: JsonObject;
}

export async function planFormChange(
  context: CallContext,
  form: StoredForm,
  { proposed, current, ...change }: FormChange,
): Promise<Plan<Row>> {
  await assertNameFree(context, change.name, form.id);
  const { elements = form.elements, settings = form.settings } = change.layout ?? {};
  if (change.layout) {
    assertLaidOutInData(form);
    await assertSound(context, { elements, columns: columnsIn(settings) }, form);
  }
  const changes = elementChanges(form.elements, elements);
  return {
    target: form.target,
    proposed: { ...proposed, ...changes },
    current,
    basis: form.stored,
    warnings:
      changes.removed.length > 0 ? [`The form loses ${listSome(changes.removed, 50)}.`] : [],
    async *steps() {
      yield formUpdate(form, context.codecs.forms.row(change, form));
      return { id: form.id, name: change.name ?? form.name, ...changes };
    },
  };
}
