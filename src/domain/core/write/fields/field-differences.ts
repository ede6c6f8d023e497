import { stringify } from 'safe-stable-stringify';
import type { Json, JsonObject } from '../../../base/json.js';
import { forPerson, type Remark } from '../../../base/notices.js';
import type { FieldDefinition, Title } from '../../../ports/schema-api.js';
import { canonical } from './field-types.js';

/** `risk` says what could go wrong. A change without one is compatible. */
export type Difference = { key: string; from: Json; to: Json; risk: string | undefined };

/** The one risk that an entity with no records does not run. */
export const RECORDS_MAY_BREAK_IT = 'existing records may break the rule';

const RETYPED = 'stored values may not fit';
const RENAMED = 'forms, automations and scripts that use the old name break';
const REWRITTEN = 'stored values must be rewritten';

const IN_UKRAINIAN = new Map([
  [RECORDS_MAY_BREAK_IT, 'наявні записи можуть порушувати це правило'],
  [RETYPED, 'збережені значення можуть не підійти'],
  [RENAMED, 'форми, автоматизації та скрипти зі старою назвою перестануть працювати'],
  [REWRITTEN, 'збережені значення доведеться перезаписати'],
]);

/** Only the languages of `to` count: a title in one more language is no reason to write. */
export function titleDiffers(from: Title | undefined, to: Title | undefined): boolean {
  return Object.entries(to ?? {}).some(([language, text]) => from?.[language] !== text);
}

function riskOf(key: string, from: Json, to: Json): string | undefined {
  const tightens = (isTighter: boolean): string | undefined =>
    isTighter ? RECORDS_MAY_BREAK_IT : undefined;
  if (['type', 'subType', 'target'].includes(key)) return RETYPED;
  if (key === 'name') return RENAMED;
  if (key === 'encrypted') return REWRITTEN;
  if (key === 'decimalPlaces') return tightens(Number(to ?? 2) < Number(from ?? 2));
  if (key.startsWith('min')) return tightens(Number(to ?? -Infinity) > Number(from ?? -Infinity));
  if (key.startsWith('max')) return tightens(Number(to ?? Infinity) < Number(from ?? Infinity));
  return tightens(['required', 'unique', 'isOnlyPositive'].includes(key) && to === true);
}

export function fieldDifferences(from: FieldDefinition, to: FieldDefinition): Difference[] {
  const [old, next]: JsonObject[] = [canonical(from), canonical(to)];
  return Object.keys(canonical(to)).flatMap((key) => {
    const unset = ['required', 'unique', 'encrypted', 'isOnlyPositive'].includes(key)
      ? false
      : null;
    const [before, after] = [old?.[key] ?? unset, next?.[key] ?? unset];
    const differs =
      key === 'title' ? titleDiffers(from.title, to.title) : stringify(before) !== stringify(after);
    return differs ? [{ key, from: before, to: after, risk: riskOf(key, before, after) }] : [];
  });
}

/** The settings that differ, as one side has them. */
export const sideOf = (differences: Difference[], side: 'from' | 'to'): JsonObject =>
  Object.fromEntries(differences.map((difference) => [difference.key, difference[side]]));

export const riskWarnings = (differences: Difference[]): Remark[] =>
  differences.flatMap(({ key, risk }) =>
    risk ? forPerson('risk', `${key}: ${risk}.`, `${key}: ${IN_UKRAINIAN.get(risk) ?? risk}.`) : [],
  );
