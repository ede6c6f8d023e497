import { objectOr } from '../../../domain/base/json.js';
import type { Answer } from '../../../domain/core/call/answer.js';

/** ChatGPT looks for tools of exactly these names. */
export const BARE_NAMES = ['search', 'fetch'];

/** It reads one JSON text item, and a note may say that a list was cut. */
export function withNotesInside(answer: Answer): Answer {
  const { value, notes } = answer;
  return notes.length > 0
    ? { ...answer, value: { ...objectOr(value), notes }, notes: [], notices: [] }
    : answer;
}
