import Big from 'big.js';
import stringify from 'safe-stable-stringify';
import { invalidArgument, SuppaError } from '../../../base/errors.js';
import { entriesOf, textAt, valueAt, type Json } from '../../../base/json.js';
import { forPerson, type Remark, type Wording } from '../../../base/notices.js';
import { listSome, quote } from '../../../base/text/quote.js';
import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import { answering, type Plan, type Steps } from '../../../core/call/plan.js';
import { scanRows } from '../../../core/read/scan.js';
import { ownSlot, slotProjection } from '../../../core/read/slots.js';
import { assertBuildable, entityTarget } from '../../../core/write/fields/builder-checks.js';
import { addValues, readEnumGroups } from '../../../core/write/fields/enum-steps.js';
import { canonical } from '../../../core/write/fields/field-types.js';
import { writeRows } from '../../../core/write/in-chunks.js';
import type { UpdateStep } from '../../../core/write/row-changes.js';
import { isSameValue } from '../../../core/write/same-value.js';
import { isEnum } from '../../../platform/field-kinds.js';
import type { FieldDefinition, FieldSchema } from '../../../ports/schema-api.js';
import { FieldUses } from '../field-uses.js';
import {
  conversionFields,
  hasType,
  swapOf,
  type ConversionFields,
  type NewType,
} from './conversion-fields.js';
import { convertedValues, textsIn, type Reading } from './converted-values.js';

export type Conversion = NewType & Reading & { entity_name: string; field_name: string };

type Converted = {
  entity: string;
  field: string;
  type: string;
  filled: number;
  old_field: string | null;
};

const MOST_LISTED = 100;

const schemaOf = (definition: FieldDefinition): FieldSchema => ({
  ...{
    name: definition.name,
    type: definition.type,
    subType: definition.subType,
    relationTarget: definition.target,
  },
  ...{
    targetTitleField: undefined,
    title: {},
    isClientField: true,
    isEncrypted: false,
    definition,
    raw: {},
  },
});

function placesFor(values: Iterable<Json>): number {
  return [...values].reduce<number>(
    (most, value) =>
      Math.max(
        most,
        typeof value === 'number' ? (Big(value).toFixed().split('.')[1]?.length ?? 0) : 0,
      ),
    2,
  );
}

/** The rules that the old field has must hold for the new values before the swap, which would stop halfway. */
function assertRulesHold({ name, definition }: FieldSchema, values: Json[]): void {
  const filled = values.filter((value) => value !== null).map((value) => JSON.stringify(value));
  const broken =
    (definition.required && filled.length < values.length && 'required') ||
    (definition.unique && new Set(filled).size < filled.length && 'unique');
  if (broken)
    throw new SuppaError(
      'conflict',
      `${name} is ${broken}, and its converted values would not be.`,
      `Change mapping_json, or set ${broken}=false with update_field first.`,
    );
}

/** Gives how many records it wrote. Those that an earlier run filled rightly are left alone. */
async function* fill(
  context: PlanContext,
  entity: string,
  field: FieldSchema,
  wanted: Map<number, Json>,
  isMade: boolean,
): Steps<number> {
  const [{ name }, present] = [field, new Map<number, Json>()];
  const members =
    isEnum(field) && !context.isRehearsal
      ? await readEnumGroups(context, [field.subType ?? ''])
      : [];
  for await (const rows of isMade
    ? scanRows(context, entity, { fields: await slotProjection(context, [ownSlot(field)]) })
    : [])
    for (const row of rows) present.set(row.id, row[name] ?? null);
  const updates = [...wanted].flatMap(([id, value]): UpdateStep[] => {
    const old = present.get(id) ?? null;
    if (
      isEnum(field)
        ? valueAt(old, 'value') === valueAt(value, 'value')
        : isSameValue(field, old, value)
    )
      return [];
    const member = members.find((one) => one.value === valueAt(value, 'value'));
    return [
      {
        kind: 'update',
        entity,
        id,
        values: { [name]: member ? { id: member.id } : value },
        before: { [name]: old },
      },
    ];
  });
  let done = 0;
  yield* writeRows(context, entity, updates, async function* (step) {
    yield step;
    context.progress({ done: (done += 1), total: updates.length, message: 'Writing rows' });
  });
  return updates.length;
}

async function warningsFor(
  context: ReadContext,
  entity: string,
  name: string,
  { old, keptAs }: ConversionFields,
): Promise<Remark[]> {
  const uses = (await FieldUses.read(context)).of(entity, name);
  const [used, dropped] = [
    listSome(uses, 30),
    entriesOf(old.definition)
      .map(([key]) => key)
      .filter((key) => /^(default|min|max|options)/.test(key))
      .join(', '),
  ];
  return [
    forPerson(
      'interpreted',
      `The platform cannot change a type, so a new field takes the name ${name}. The old one is kept, with its values, as ${keptAs}. Deleted records keep theirs only there.`,
      `Платформа не змінює тип поля, тому назву ${name} отримає нове поле. Старе збережеться зі своїми значеннями як ${keptAs}. Значення видалених записів залишаться лише там.`,
    ),
    ...(uses.length > 0
      ? [
          forPerson(
            'risk',
            `These use ${name}, and will meet its new type: ${used}.`,
            `Поле ${name} використовують, і вони отримають новий тип: ${used}.`,
          ),
        ]
      : []),
    ...(dropped
      ? [
          forPerson(
            'loss',
            `The new field does not get these settings of the old one: ${dropped}.`,
            `Нове поле не отримає цих налаштувань старого: ${dropped}.`,
          ),
        ]
      : []),
  ];
}

const unsettled = (count: number): Wording =>
  forPerson(
    'left_out',
    `${count} values cannot be converted, and nothing is written until mapping_json gives each a replacement or null.`,
    `Значень, які не вдається перетворити: ${count}. Нічого не буде записано, доки mapping_json не дасть кожному заміну або null.`,
  );

export async function planConversion(
  context: PlanContext,
  args: Conversion,
): Promise<Plan<Converted>> {
  const { entity_name: entity, field_name: name } = args;
  const fields = await conversionFields(context, entity, name, args);
  const { old, isMade, keptAs } = fields;
  const target = {
    ...entityTarget(await context.schemas.of(entity), context),
    title: `${entity}.${name}`,
  };
  const result = { entity, field: name, type: fields.wanted.type, filled: 0 };
  if (old.name === name && hasType(old, fields.wanted))
    return answering(target, { ...result, old_field: null });
  if (!isMade)
    await assertBuildable(context, entity, [fields.wanted], await context.schemas.of(entity));

  const texts = await textsIn(context, entity, old);
  const { values, unconverted } = await convertedValues(
    context,
    schemaOf(fields.wanted),
    [...texts.values()],
    args,
  );
  if (!isMade && fields.wanted.type === 'numeric')
    fields.wanted = canonical({ ...fields.wanted, decimalPlaces: placesFor(values.values()) });
  const [field, wanted] = [
    schemaOf(fields.wanted),
    new Map([...texts].map(([id, text]) => [id, values.get(text) ?? null])),
  ];
  if (unconverted.length === 0) assertRulesHold(old, [...wanted.values()]);
  const listed = unconverted.slice(0, MOST_LISTED);

  return {
    target,
    warnings: [
      ...(unconverted.length > 0 ? [unsettled(unconverted.length)] : []),
      ...(await warningsFor(context, entity, name, fields)),
    ],
    explain: () => ({
      summary: { old_field: keptAs, unconverted: listed },
      details: {
        left_out: listed.map(
          ({ value, records, reason }) => `${quote(value)} (${records}): ${reason}`,
        ),
      },
    }),
    resumable: true,
    isShownPastLimit: true,
    undoTakes: 'settings',
    async *steps() {
      if (unconverted.length > 0 && !context.isRehearsal)
        throw invalidArgument(
          `${unsettled(unconverted.length).text} They are: ${listSome(
            listed.map(({ value }) => quote(value)),
            20,
          )}.`,
          'Give mapping_json, such as {"n/a": null}.',
        );
      if (!isMade) yield { kind: 'build', action: 'add fields', entity, fields: [fields.wanted] };
      const members = new Set(
        [...values.values()].flatMap((value) => textAt(value, 'value') ?? []),
      );
      if (isEnum(field))
        yield* addValues(
          context,
          entity,
          field.subType ?? '',
          [...members].map((value) => ({ value, title: { [context.language]: value } })),
        );
      const filled = yield* fill(context, entity, field, wanted, isMade);
      if (
        !context.isRehearsal &&
        stringify([...(await textsIn(context, entity, old))]) !== stringify([...texts])
      )
        throw new SuppaError(
          'conflict',
          `Somebody changed ${name} while it was being converted, so the names were not swapped.`,
          'Run the call again. It writes only what is left.',
        );
      for (const write of swapOf(entity, name, fields)) yield { kind: 'build', ...write };
      return { ...result, filled, old_field: keptAs };
    },
  };
}
