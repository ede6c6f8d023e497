import type { JsonObject } from '../../base/json.js';
import type { Notice } from '../../base/notices.js';
import type { Answer, Output } from '../call/answer.js';
import { fitAnswer, fitText } from './fit-answer.js';

/** Text is paged by characters, from the call's `offset`, and all else by rows. */
export function fitOutput(
  output: Output,
  args: JsonObject,
  notices: Notice[],
  maxChars?: number,
): Omit<Answer, 'complete'> {
  const offset = args.offset === undefined ? undefined : Number(args.offset);
  const fitted =
    typeof output === 'string'
      ? fitText(output, offset, notices, maxChars)
      : fitAnswer(output, notices, maxChars);
  return { ...fitted, notes: fitted.notices.map(({ text }) => text) };
}
