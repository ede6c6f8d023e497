import type { Json } from '../../base/json.js';
import type { FieldSchema } from '../../ports/schema-api.js';

/** Why this value cannot be stored, as far as the schema tells. */
export function breachOf({ definition }: FieldSchema, value: Json): string | undefined {
  const { required, minValue, maxValue, isOnlyPositive, minLength, maxLength } = definition;
  if (value === null) return required ? 'It is required.' : undefined;
  if (typeof value === 'number') {
    const least = minValue ?? (isOnlyPositive ? 0 : -Infinity);
    if (value < least) return `${value} is below the minimum of ${least}.`;
    return value > (maxValue ?? Infinity)
      ? `${value} is above the maximum of ${maxValue ?? ''}.`
      : undefined;
  }
  if (typeof value !== 'string' || definition.type !== 'text') return undefined;
  if (value.length < (minLength ?? 0)) return `It is shorter than ${minLength ?? ''} characters.`;
  // The tenant may count an emoji as one character.
  const isLong =
    value.length > (maxLength ?? Infinity) && Array.from(value).length > (maxLength ?? Infinity);
  return isLong ? `It is longer than ${maxLength ?? ''} characters.` : undefined;
}
