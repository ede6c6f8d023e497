import { invalidArgument } from '../../base/errors.js';
import { recordId } from '../../core/call/argument-types.js';
import type { Place } from '../../ports/records-api.js';

export const anchorArguments = {
  after_id: recordId.optional().describe('Place right after this block'),
  before_id: recordId.optional().describe('Place right before this block'),
};

export function placeOf(args: {
  after_id?: number | undefined;
  before_id?: number | undefined;
}): Place | undefined {
  const { after_id: after, before_id: before } = args;
  if (after !== undefined && before !== undefined) {
    throw invalidArgument('after_id and before_id are both given.', 'Give one of them.');
  }
  return after !== undefined ? { after } : before !== undefined ? { before } : undefined;
}

export const anchorOf = (place: Place): number => ('after' in place ? place.after : place.before);
