import { quote } from '../../base/text/quote.js';
import type { LegacyApi, LegacyProp } from '../../ports/legacy-api.js';
import type { PlannedField } from './migration-plan.js';
import { V1_INTERNALS, V1_MEANINGS, V1_RELATIONS, V1_TYPES } from './type-map.js';

const MOST_DECIMAL_PLACES = 20;

export type Typed = Pick<
  PlannedField,
  'type' | 'target' | 'values' | 'maxLength' | 'decimalPlaces'
>;

/** The name in 2.0 of the entity that a relation points at. */
export type TargetOf = (prop: LegacyProp) => string | undefined;

/** A plain field repeats its type there, which says nothing. */
function subTypeOf({ type, subType = '' }: LegacyProp): string {
  const own = subType.trim().toLowerCase();
  return own === type ? '' : own;
}

const holdsMany = (prop: LegacyProp): boolean =>
  prop.multiple || subTypeOf(prop) === 'many-to-many';

async function asEnum(legacy: LegacyApi, prop: LegacyProp): Promise<Typed | string> {
  const { type, items, enumId } = prop;
  const isInline = enumId === undefined || (type === 'enum' && (items ?? []).length > 0);
  const values = isInline
    ? items
    : (await legacy.enumValues(enumId)).filter(({ deleted }) => !deleted).map(({ name }) => name);
  if (!values) return 'its values cannot be read';
  return {
    type: holdsMany(prop) ? 'multi-enum' : 'enum',
    values: [...new Set(values.filter((value) => value.trim() !== ''))],
  };
}

function asRelation(prop: LegacyProp, targetOf: TargetOf): Typed | string {
  const { type: stated = '', targetId = '', targetName = '' } = prop.relation ?? {};
  const kind = subTypeOf(prop) || stated;
  const [type, target] = [V1_RELATIONS.get(kind), targetOf(prop)];
  if (type === undefined || (prop.multiple && type === 'many-to-one'))
    return `the relation type ${quote(kind)} has no sure match`;
  return target === undefined
    ? `its target ${targetId || targetName} has no match`
    : { type, target };
}

function asPlain(prop: LegacyProp): Typed | string {
  const type = V1_TYPES.get(`${prop.type}/${subTypeOf(prop)}`) ?? V1_TYPES.get(prop.type);
  if (type === undefined) return `the type ${quote(prop.type)} has no match`;
  if (prop.multiple) return `a list of ${prop.type} has no match`;
  const places = prop.precision && Math.min(prop.precision, MOST_DECIMAL_PLACES);
  return {
    type,
    maxLength: type === 'text' ? prop.maxLength : undefined,
    decimalPlaces: type === 'numeric' ? places : undefined,
  };
}

/** What the prop is in 2.0, or why it is nothing there. */
export async function typeOf(
  legacy: LegacyApi,
  prop: LegacyProp,
  targetOf: TargetOf,
): Promise<Typed | string> {
  const internal = [prop.type, subTypeOf(prop)].find((one) => V1_INTERNALS.includes(one));
  if (internal !== undefined) return `${quote(internal)} is a column that 1.0 keeps for itself`;
  if (prop.type === 'enum' || prop.type === 'custom_enum') return asEnum(legacy, prop);
  if (prop.type === 'relation') return asRelation(prop, targetOf);
  if (prop.type === 'attachment') return { type: holdsMany(prop) ? 'multi-file' : 'file' };
  return asPlain(prop);
}

function lostMeaning(prop: LegacyProp, { type }: Typed): string | undefined {
  const subType = subTypeOf(prop);
  const isKept = V1_TYPES.has(`${prop.type}/${subType}`) || V1_TYPES.get(subType) === type;
  if (subType === '' || isKept || !V1_TYPES.has(prop.type)) return undefined;
  return `${V1_MEANINGS.get(subType) ?? `the sub-type ${quote(subType)}`} becomes plain ${type}`;
}

function lostPrecision({ precision }: LegacyProp, typed: Typed): string | undefined {
  if (typed.type !== 'numeric') return undefined;
  if (precision === undefined) return '1.0 states no precision, and 2.0 keeps 2 decimal places';
  return precision === typed.decimalPlaces
    ? undefined
    : `${precision} decimal places become ${MOST_DECIMAL_PLACES}`;
}

/** What the field in 2.0 does not keep of the prop. */
export function lossesOf(prop: LegacyProp, typed: Typed): string[] {
  const { maxLength, requiredWhen } = prop;
  return [
    lostMeaning(prop, typed),
    lostPrecision(prop, typed),
    maxLength === undefined || maxLength === typed.maxLength
      ? undefined
      : `its limit of ${maxLength} characters is not kept`,
    requiredWhen &&
      `it becomes optional, since the rule required=${quote(requiredWhen)} has no match`,
  ].filter((loss) => loss !== undefined);
}
