import Big from 'big.js';
import stringify from 'safe-stable-stringify';
import { invalidArgument, SuppaError } from '../../../base/errors.js';
import { entriesOf, textAt, type Json } from '../../../base/json.js';
import { forPerson, type Remark, type Wording } from '../../../base/notices.js';
import { listSome, quote } from '../../../base/text/quote.js';
import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import type { Plan } from '../../../core/call/plan.js';
import { assertBuildable, entityTarget } from '../../../core/write/fields/builder-checks.js';
import { addValues } from '../../../core/write/fields/enum-steps.js';
import { canonical } from '../../../core/write/fields/field-types.js';
import { isEnum } from '../../../platform/field-kinds.js';
import type { FieldDefinition, FieldSchema } from '../../../ports/schema-api.js';
import { FieldUses } from '../field-uses.js';
import {
  conversionFields,
  hasType,
  lastWriteOf,
  swapOf,
  type ConversionFields,
  type NewType,
} from './conversion-fields.js';
import { convertedValues, textsIn, type Reading } from './converted-values.js';
import { fill, leftToFill } from './fill-field.js';

export type Conversion = NewType & Reading & { entity_name: string; field_name: string };

type Converted = {
  entity: string;
  field: string;
  type: string;
  filled: number;
  old_field: string | null;
};

const MOST_LISTED = 100;

function schemaOf(definition: FieldDefinition): FieldSchema {
  const { name, type, subType, target: relationTarget } = definition;
  return {
    name,
    type,
    subType,
    relationTarget,
    targetTitleField: undefined,
    title: {},
    isClientField: true,
    isEncrypted: false,
    definition,
    raw: {},
  };
}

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
      `The platform cannot change a type, so a new field takes the name ${name}. The old one is kept, with its values, as ${keptAs}. The values of deleted records, and links to deleted ones, stay only there.`,
      `Платформа не змінює тип поля, тому назву ${name} отримає нове поле. Старе збережеться зі своїми значеннями як ${keptAs}. Значення видалених записів і посилання на видалені залишаться лише там.`,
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
  const { old, begun, keptAs } = fields;
  const target = {
    ...entityTarget(await context.schemas.of(entity), context),
    title: `${entity}.${name}`,
  };
  const result = { entity, field: name, type: fields.wanted.type, filled: 0 };
  if (old.name === name && hasType(old, fields.wanted))
    return {
      target,
      async *steps() {
        for (const write of lastWriteOf(entity, fields)) yield { kind: 'build', ...write };
        return { ...result, old_field: null };
      },
    };
  await assertBuildable(context, entity, [fields.wanted], await context.schemas.of(entity));

  const texts = await textsIn(context, entity, old);
  const { values, unconverted } = await convertedValues(
    context,
    schemaOf(fields.wanted),
    [...texts.values()],
    args,
  );
  const wanted = new Map([...texts].map(([id, text]) => [id, values.get(text) ?? null]));
  const left = begun && (await leftToFill(context, entity, begun, wanted));
  const decimalPlaces = fields.wanted.type === 'numeric' ? placesFor(values.values()) : undefined;
  fields.wanted = begun && left ? begun.definition : canonical({ ...fields.wanted, decimalPlaces });
  const field = schemaOf(fields.wanted);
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
      if (!left) yield { kind: 'build', action: 'add fields', entity, fields: [fields.wanted] };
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
      const filled = yield* fill(context, entity, field, left ?? wanted);
      if (
        !context.isRehearsal &&
        stringify([...(await textsIn(context, entity, old))]) !== stringify([...texts])
      )
        throw new SuppaError(
          'conflict',
          `Somebody changed ${name} while it was being converted, so the names were not swapped.`,
          'Run the call again.',
        );
      for (const write of swapOf(entity, name, fields)) yield { kind: 'build', ...write };
      return { ...result, filled, old_field: keptAs };
    },
  };
}
