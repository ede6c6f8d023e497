import { listSome } from '../../../base/text/quote.js';
import {
  fieldDifferences,
  RECORDS_MAY_BREAK_IT,
  titleDiffers,
  type Difference,
} from '../../../core/write/fields/field-differences.js';
import { ENVELOPE } from '../../../platform/field-kinds.js';
import type { EnumValue } from '../../../ports/builder-api.js';
import { liftsRule, LOSES_DATA, paired, risksOf, type Change } from './change.js';
import { diffSurroundings } from './diff-surroundings.js';
import { mistypedRenameRisk } from './lost-renames.js';
import { formDifferences, formKey } from './model-forms.js';
import {
  contextLabel,
  emptyEntity,
  pointsAtRecords,
  type ModelContext,
  type ModelEntity,
  type ModelForm,
  type ModelOwnField,
  type SchemaModel,
} from './model.js';

type Spot = Pick<Change, 'entity' | 'field'>;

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
    if (was === is) return [];
    // The platform applies the rule to later writes only, so no stored record can break it.
    const risk = is ? undefined : liftsRule('required');
    return [{ op: 'change', ...change, from: { required: was }, to: { required: is }, risk }];
  });
}

type AnyField = ModelOwnField & { contexts?: ModelContext[] };

/** Whether each side's enum or relation that shows no default has none. */
type Stated = { to: boolean; from: boolean };

function riskOf({ key, to, risk }: Difference): string | undefined {
  // Names differ only by `renamedFrom`, which is the author's consent.
  if (key === 'name') return undefined;
  return to === false && ['required', 'unique'].includes(key) ? liftsRule(key) : risk;
}

function propertyChanges(from: AnyField, to: AnyField, stated: Stated): Difference[] {
  const isUnsaid =
    pointsAtRecords(to) &&
    ((!stated.to && to.default === undefined) || (!stated.from && from.default === undefined));
  return fieldDifferences(from, to)
    .filter(({ key }) => key !== 'default' || !isUnsaid)
    .map((difference) => ({ ...difference, risk: riskOf(difference) }));
}

function fieldChanges(
  entity: string,
  about: 'field' | 'custom field',
  wanted: AnyField[],
  present: AnyField[],
  stated: Stated,
): Change[] {
  const renamed = new Map(
    wanted
      .filter(({ name }) => !present.some((field) => field.name === name))
      .map(({ name, renamedFrom }) => [renamedFrom, name]),
  );
  return paired(wanted, present, ({ name }) => renamed.get(name) ?? name).flatMap(
    ([field, to, from]): Change[] => {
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
            risk: risksOf(
              needsValues && RECORDS_MAY_BREAK_IT,
              mistypedRenameRisk(to, wanted, present),
            ),
          },
        ];
      return [
        ...propertyChanges(from, to, stated).map((difference): Change => ({
          op: 'change',
          about,
          ...spot,
          ...difference,
        })),
        ...(from.subType === to.subType ? valueChanges(spot, to.values, from.values) : []),
        ...contextChanges(spot, to.contexts, from.contexts),
      ];
    },
  );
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

function entityChanges(to: ModelEntity, from: ModelEntity, stated: Stated): Change[] {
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
    ...fieldChanges(entity, 'field', to.fields, from.fields, stated),
    ...fieldChanges(entity, 'custom field', to.customFields, from.customFields, stated),
  ];
}

function formChange(
  [key, to, from]: [string, ModelForm | undefined, ModelForm | undefined],
  entities: ModelEntity[],
): Change[] {
  const change = { about: 'form', entity: (to ?? from)?.entity ?? '', key } as const;
  if (!to) return [{ op: 'remove', ...change, risk: LOSES_DATA }];
  const exposes = to.isPublic === true && from?.isPublic !== true && 'anyone could open it';
  if (!from) return [{ op: 'add', ...change, risk: risksOf(exposes) }];
  const { columns, lost: gone, losesCode } = formDifferences(from, to);
  const fields = entities.find(({ name }) => name === to.entity)?.fields ?? [];
  const lost = gone.filter((name) => !fields.some(({ renamedFrom }) => renamedFrom === name));
  const risk = risksOf(
    from.entity !== to.entity && `its alias belongs to a form of ${from.entity ?? 'no entity'}`,
    lost.length > 0 && `it would lose ${listSome(lost)}`,
    losesCode && 'its code would be erased',
    exposes,
  );
  return columns.length > 0 ? [{ op: 'change', ...change, to: columns.join(', '), risk }] : [];
}

/** Compares by name. A platform entity that one side leaves out is there, with nothing added to it. */
export function diffModels(source: SchemaModel, target: SchemaModel): Change[] {
  const forms =
    source.forms && target.forms
      ? paired(source.forms, target.forms, formKey).flatMap((pair) =>
          formChange(pair, source.entities),
        )
      : [];
  return [...diffEntities(source, target), ...forms, ...diffSurroundings(source, target)];
}

function diffEntities(source: SchemaModel, target: SchemaModel): Change[] {
  const stated = {
    to: source.statesEveryDefault === true,
    from: target.statesEveryDefault === true,
  };
  return paired(source.entities, target.entities, ({ name }) => name).flatMap(
    ([entity, to, from]): Change[] => {
      if ((to && from) || (to ?? from)?.system)
        return entityChanges(to ?? emptyEntity(entity), from ?? emptyEntity(entity), stated);
      return [
        to
          ? { op: 'add', about: 'entity', entity }
          : { op: 'remove', about: 'entity', entity, risk: LOSES_DATA },
      ];
    },
  );
}

export type { Change };
