import {
  isJsonObject,
  mapValues,
  objectOr,
  omitKeys,
  type Json,
  type JsonObject,
} from '../../../base/json.js';
import type { ChangedRow } from '../../../core/call/changed-row.js';
import { AUTOMATIONS, FORMS, MENU_ITEMS, WORKSPACES } from '../../../platform/entity-names.js';
import type { Change } from './change.js';
import { formKey } from './model-forms.js';
import { contextLabel, menuEntries, workspaceKey, type SchemaModel } from './model.js';
import { wantedField } from './schema-steps.js';

const TABLES = new Map([
  ['form', FORMS],
  ['workspace', WORKSPACES],
  ['menu item', MENU_ITEMS],
  ['automation', AUTOMATIONS],
]);

type Item = Omit<SchemaModel, 'entities'>;

/** The form, workspace, menu item or automation that a change is about, as one side has it. */
function itemIn(model: Item, { about, key }: Change): JsonObject | undefined {
  if (about === 'form') return model.forms?.find((one) => formKey(one) === key);
  if (about === 'workspace') return model.workspaces?.find((one) => workspaceKey(one) === key);
  if (about === 'automation') {
    const automation = model.automations?.find(({ name }) => name === key);
    return automation && omitKeys(automation, ['isPublished']);
  }
  const entry = menuEntries(model.menus).find((one) => one.key === key);
  return entry && omitKeys(entry.item, ['items']);
}

/** A text keeps the languages that the file does not give. */
const withLanguages = (old: Json | undefined, given: Json): Json =>
  isJsonObject(given) ? { ...objectOr(old), ...given } : given;

/** A form keeps what the file does not say of it, and an automation its graph. The others lose it. */
function itemSides(
  about: Change['about'],
  before: JsonObject | undefined,
  after: JsonObject,
): Pick<ChangedRow, 'before' | 'after'> {
  if (!before) return { after };
  const kept = about === 'form' ? omitKeys(before, ['isPublic']) : { graph: before.graph };
  const given = mapValues(after, (value, key) =>
    key === 'name' ? withLanguages(before.name, value) : value,
  );
  return { before, after: { ...kept, ...given } };
}

/** What a new part of an entity is given. */
function addition(wanted: SchemaModel, change: Change): JsonObject {
  const { about, key = '' } = change;
  const field = wantedField(wanted, change);
  if (about === 'option') return { [key]: true };
  if (about === 'enum value') return { ...field?.values?.find(({ value }) => value === key) };
  if (about === 'context') {
    const context = field?.contexts?.find((one) => contextLabel(one) === key);
    return { context: key, required: context?.required };
  }
  if (field) return omitKeys(field, ['name', 'contexts', 'renamedFrom']);
  const { title, parent, titleField, options } =
    wanted.entities.find(({ name }) => name === change.entity) ?? {};
  return { title, parent, titleField, options };
}

/** An accepted change as a row of the change set. `present` is what the tenant has. */
export function changeRow(change: Change, wanted: SchemaModel, present: Item): ChangedRow {
  const { op, about, entity, field, key = '', from = null, to = null } = change;
  const action = op === 'add' ? 'create' : 'update';
  const table = TABLES.get(about);
  if (table !== undefined) {
    const sides = itemSides(about, itemIn(present, change), itemIn(wanted, change) ?? {});
    return { action, entity: table, isSchema: true, title: `${about} ${key}`, ...sides };
  }
  const parent = wanted.entities.find(({ name }) => name === entity)?.parent;
  const title = [entity, field].filter(Boolean).join('.');
  const row = { action, entity: parent ?? entity, isSchema: true, title } as const;
  if (op === 'add') return { ...row, after: addition(wanted, change) };
  const isTitle = key === 'title' || about === 'enum value';
  return {
    ...row,
    before: { [key]: from },
    after: { [key]: isTitle ? withLanguages(from, to) : to },
  };
}
