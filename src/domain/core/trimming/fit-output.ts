import type { JsonObject } from '../../base/json.js';
import type { Answer, Output } from '../call/answer.js';
import { fitAnswer, fitText } from './fit-answer.js';

/** Text is paged by characters, from the call's `offset`, and all else by rows. */
export function fitOutput(
  output: Output,
  args: JsonObject,
  notes: string[],
  maxChars?: number,
): Omit<Answer, 'complete'> {
  return typeof output === 'string'
    ? fitText(output, args.offset === undefined ? undefined : Number(args.offset), notes, maxChars)
    : fitAnswer(output, notes, maxChars);
}
