import type { Json } from '../../../base/json.js';
import { listSome, quote } from '../../../base/text/quote.js';
import {
  fieldDifferences,
  RECORDS_MAY_BREAK_IT,
  titleDiffers,
} from '../../../core/write/fields/field-differences.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import { ENVELOPE } from '../../../platform/field-kinds.js';
import type { EnumValue } from '../../../ports/builder-api.js';
import { formDifferences, formKey } from './model-forms.js';
import {
  contextLabel,
  emptyEntity,
  type ModelContext,
  type ModelEntity,
  type ModelForm,
  type SchemaModel,
} from './model.js';

/** One thing that must change for the target to match the source. */
export type Change = {
  op: 'add' | 'change' | 'remove';
  about: 'entity' | 'option' | 'field' | 'custom field' | 'enum value' | 'context' | 'form';
  entity: string;
  field?: string | undefined;
  /** The option, the property, the enum value, the context or the form. */
  key?: string | undefined;
  from?: Json | undefined;
  to?: Json | undefined;
  /** What could go wrong. A change without it is compatible. */
  risk?: string | undefined;
};

type Spot = Pick<Change, 'entity' | 'field'>;

const LOSES_DATA = 'what is stored there would be lost';

/** Each name of either side, with what the two sides have under it. */
function paired<Item>(
  wanted: Item[],
  present: Item[],
  nameOf: (item: Item) => string,
): [string, Item | undefined, Item | undefined][] {
  const named = (items: Item[]): Map<string, Item> =>
    new Map(items.map((item) => [nameOf(item), item]));
  const [a, b] = [named(wanted), named(present)];
  return [...new Set([...a.keys(), ...b.keys()])].map((name) => [name, a.get(name), b.get(name)]);
}

function valueChanges(
  spot: Spot,
  wanted: EnumValue[] | undefined,
  present: EnumValue[] = [],
): Change[] {
  // A field that lists no values says nothing about its group.
  if (!wanted) return [];
  return paired(wanted, present, ({ value }) => value).flatMap(([key, to, from]): Change[] => {
    const change = { about: 'enum value', ...spot, key } as const;
    if (!to) return [{ op: 'remove', ...change, risk: 'records may hold it' }];
    if (!from) return [{ op: 'add', ...change }];
    return titleDiffers(from.title, to.title)
      ? [{ op: 'change', ...change, from: from.title ?? null, to: to.title }]
      : [];
  });
}

function contextChanges(
  spot: Spot,
  wanted: ModelContext[] = [],
  present: ModelContext[] = [],
): Change[] {
  return paired(wanted, present, contextLabel).flatMap(([key, to, from]): Change[] => {
    const change = { about: 'context', ...spot, key } as const;
    if (!to) return [{ op: 'remove', ...change, risk: 'the field would vanish from there' }];
    if (!from) return [{ op: 'add', ...change }];
    const [was, is] = [from.required === true, to.required === true];
    // The platform applies the rule to later writes only, so no stored record can break it.
    return was === is
      ? []
      : [{ op: 'change', ...change, from: { required: was }, to: { required: is } }];
  });
}

type AnyField = ModelField & { contexts?: ModelContext[] };

function fieldChanges(
  entity: string,
  about: 'field' | 'custom field',
  wanted: AnyField[],
  present: AnyField[],
): Change[] {
  return paired(wanted, present, ({ name }) => name).flatMap(([field, to, from]): Change[] => {
    const spot = { entity, field };
    if (!to) return [{ op: 'remove', about, ...spot, risk: LOSES_DATA }];
    const needsValues = to.required === true && to.default === undefined;
    if (!from)
      return [
        {
          op: 'add',
          about,
          ...spot,
          to: to.type,
          risk: needsValues ? RECORDS_MAY_BREAK_IT : undefined,
        },
      ];
    return [
      ...fieldDifferences(from, to).map((difference): Change => ({
        op: 'change',
        about,
        ...spot,
        ...difference,
      })),
      ...(from.subType === to.subType ? valueChanges(spot, to.values, from.values) : []),
      ...contextChanges(spot, to.contexts, from.contexts),
    ];
  });
}

function ownChanges(to: ModelEntity, from: ModelEntity): Change[] {
  const changed = (key: 'title' | 'titleField' | 'parent', risk?: string): Change => ({
    op: 'change',
    about: 'entity',
    entity: to.name,
    key,
    from: from[key] ?? null,
    to: to[key] ?? null,
    risk,
  });
  if (to.system === true || from.system === true) return [];
  return [
    ...(titleDiffers(from.title, to.title) ? [changed('title')] : []),
    ...(to.titleField !== undefined && to.titleField !== from.titleField
      ? [changed('titleField')]
      : []),
    ...(to.parent === from.parent ? [] : [changed('parent', 'its rows would change owner')]),
  ];
}

function entityChanges(to: ModelEntity, from: ModelEntity): Change[] {
  const entity = to.name;
  // Custom fields need the feature, whether or not a file says so.
  const wanted = to.customFields.length > 0 ? [...to.options, ENVELOPE] : to.options;
  const options = paired(wanted, from.options, String).flatMap(([key, on, was]): Change[] =>
    on === was
      ? []
      : [
          {
            op: on ? 'add' : 'remove',
            about: 'option',
            entity,
            key,
            risk: on ? undefined : 'it would hide what people stored there',
          },
        ],
  );
  return [
    ...ownChanges(to, from),
    ...options,
    ...fieldChanges(entity, 'field', to.fields, from.fields),
    ...fieldChanges(entity, 'custom field', to.customFields, from.customFields),
  ];
}

function formChange([key, to, from]: [
  string,
  ModelForm | undefined,
  ModelForm | undefined,
]): Change[] {
  const change = { about: 'form', entity: (to ?? from)?.entity ?? '', key } as const;
  const exposes =
    to?.isPublic === true && from?.isPublic !== true ? 'anyone could open it' : undefined;
  if (!to) return [{ op: 'remove', ...change, risk: LOSES_DATA }];
  if (!from) return [{ op: 'add', ...change, risk: exposes }];
  const { columns, lost } = formDifferences(from, to);
  const risk = lost.length > 0 ? `it would lose ${listSome(lost)}` : exposes;
  return columns.length > 0 ? [{ op: 'change', ...change, to: columns.join(', '), risk }] : [];
}

/** Compares by name. A platform entity that one side leaves out is there, with nothing added to it. */
export function diffModels(source: SchemaModel, target: SchemaModel): Change[] {
  const forms =
    source.forms && target.forms
      ? paired(source.forms, target.forms, formKey).flatMap(formChange)
      : [];
  return [...diffEntities(source, target), ...forms];
}

function diffEntities(source: SchemaModel, target: SchemaModel): Change[] {
  return paired(source.entities, target.entities, ({ name }) => name).flatMap(
    ([entity, to, from]): Change[] => {
      if ((to && from) || (to ?? from)?.system)
        return entityChanges(to ?? emptyEntity(entity), from ?? emptyEntity(entity));
      return [
        to
          ? { op: 'add', about: 'entity', entity }
          : { op: 'remove', about: 'entity', entity, risk: LOSES_DATA },
      ];
    },
  );
}

export function changeText({ op, about, entity, field, key, from, to }: Change): string {
  const values =
    from !== undefined
      ? `: ${quote(from)} → ${quote(to)}`
      : typeof to === 'string'
        ? ` (${to})`
        : '';
  return `${op} ${about} ${[entity, field].filter(Boolean).join('.')}${key === undefined ? '' : ` ${key}`}${values}`;
}
