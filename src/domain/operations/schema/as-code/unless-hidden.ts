import { hasCode } from '../../../base/errors.js';

/** Nothing, for what the caller may not see. A failure of the tenant stays one, or a model would lack parts by chance. */
export async function unlessHidden<Found>(lookup: Promise<Found>): Promise<Found | undefined> {
  try {
    return await lookup;
  } catch (error) {
    if (hasCode(error, 'forbidden', 'refused_by_policy', 'unknown_entity')) return undefined;
    throw error;
  }
}
