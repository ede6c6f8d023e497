import { SuppaError } from '../../base/errors.js';
import { objectOr, omitKeys, type Json, type JsonObject } from '../../base/json.js';
import { holdingKey } from './layout.js';

export const DRAFT_IS_ASSUMED =
  "The shape of the schema column is assumed. Open the form in Suppa's editor before you publish it there.";

/** Whatever wraps the stored list stays, since only the platform knows what it means. */
export function wrapped(
  elements: JsonObject[],
  stored: Json | undefined,
  given: Json = elements,
): Json {
  const [storedKey, givenKey] = [holdingKey(stored), holdingKey(given)];
  if (Array.isArray(stored)) return elements;
  if (stored != null && storedKey === undefined && JSON.stringify(stored) !== '{}') {
    throw new SuppaError(
      'unconfirmed',
      'The stored schema holds no list of elements, as is assumed, so it was not overwritten.',
      'Read it with get_form.',
    );
  }
  const key = storedKey ?? givenKey;
  return key === undefined
    ? elements
    : { ...objectOr(stored), ...omitKeys(objectOr(given), [givenKey ?? key]), [key]: elements };
}
