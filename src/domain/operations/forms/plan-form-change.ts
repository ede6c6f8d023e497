import { stringify } from 'safe-stable-stringify';
import type { JsonObject } from '../../base/json.js';
import { forAgent, forPerson, type Remark } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { assertNameFree } from '../../core/write/rules/form-rules.js';
import type { FormChanges } from '../../ports/forms.js';
import type { Row } from '../../ports/records-api.js';
import { assertSound } from './assert-sound.js';
import { DRAFT_IS_ASSUMED, wrapped } from './draft-layout.js';
import { entityOfForm } from './form-entity.js';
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
  warnings?: Remark[];
  /** The caller asked for an input that is no field. */
  addsOwnInput?: boolean;
}

/** The change as its column takes it, once the layout has passed the gate. */
async function checkedChange(
  context: ReadContext,
  form: StoredForm,
  change: FormChanges,
  addsOwnInput: boolean,
): Promise<FormChanges> {
  if (!change.layout) return change;
  const { elements = form.elements, settings = form.settings, code = form.code } = change.layout;
  const found = await entityOfForm(context, { entity: form.entity, type: form.stored.type, code });
  const entity = found && addsOwnInput ? { ...found, hasOwnInputs: true } : found;
  if (form.isDraft) {
    const draft = wrapped(elements, form.draft);
    await assertSound(context, { elements: draft, entity }, { elements: form.draft ?? [] });
    context.note(forAgent('assumed', DRAFT_IS_ASSUMED));
    return { ...change, layout: undefined, draft };
  }
  assertLaidOutInData(form);
  await assertSound(
    context,
    { elements, columns: columnsIn(settings), entity },
    { elements: form.elements, columns: form.columns },
  );
  return change;
}

export async function planFormChange(
  context: ReadContext,
  form: StoredForm,
  { warnings = [], addsOwnInput = false, ...change }: FormChange,
): Promise<Plan<Row>> {
  await assertNameFree(context, change.name, form.id);
  const checked = await checkedChange(context, form, change, addsOwnInput);
  const changes = elementChanges(form.elements, change.layout?.elements ?? form.elements);
  return {
    target: form.target,
    explain: () => ({ summary: changes }),
    warnings: [
      ...warnings,
      ...(changes.removed.length > 0
        ? [
            forPerson(
              'loss',
              `The form loses ${listSome(changes.removed, 50)}.`,
              `Форма втратить елементи: ${listSome(changes.removed, 50)}.`,
            ),
          ]
        : []),
    ],
    async *steps() {
      yield formUpdate(form, context.codecs.forms.row(checked, form));
      const { name = form.name, alias, isPublic } = change;
      return { id: form.id, name, alias, isPublic, ...changes };
    },
  };
}
