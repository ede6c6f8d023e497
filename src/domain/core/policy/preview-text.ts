import { entriesOf, objectOr, type JsonObject } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { Proposal } from '../operation/confirm-gate.js';
import { diffLines } from './diff-lines.js';

const MOST_LINES = 80;
const FEWEST_FOR_A_FIELD = 4;

/** A proposal only sums these up, since the caller knows them. The person has not seen them. */
const SUMMED_UP = ['markdown', 'blocks_json', 'schema_json', 'filters_json', 'record_ids'];

/** These could move a terminal's cursor, break a line, or turn the text around. */
const DECEPTIVE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const escaped = (line: string): string =>
  line.replace(DECEPTIVE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Long fields share the room, so that none of them can push another field out of sight. */
function fitted(fields: string[][]): string[] {
  const total = (most: number): number =>
    fields.reduce((sum, lines) => sum + Math.min(lines.length, most), 0);
  let most = MOST_LINES;
  while (most > FEWEST_FOR_A_FIELD && total(most) > MOST_LINES) most -= 1;
  return fields.flatMap((lines) => {
    if (lines.length <= most) return lines;
    // What goes comes first and what comes last, so both ends are kept.
    const half = Math.floor(most / 2);
    const gap = `(${lines.length - 2 * half} more lines)`;
    return [...lines.slice(0, half), gap, ...lines.slice(-half)];
  });
}

function unseen(args: JsonObject, { proposed_changes }: Proposal): JsonObject {
  const shown = objectOr(proposed_changes);
  return Object.fromEntries(
    entriesOf(args).filter(([name]) => SUMMED_UP.includes(name) && !(name in shown)),
  );
}

/** A preview as a person reads it: what goes with a minus, and what comes with a plus. */
export function previewText(operation: string, proposal: Proposal, args: JsonObject): string {
  const { target, current, proposed_changes, warnings = [], undo } = proposal;
  const title = target.title === null ? undefined : quote(target.title);
  return [
    `${operation} on ${target.tenant}: ${[target.entity, target.id, title].filter(Boolean).join(' ')}`,
    '',
    ...fitted([
      ...diffLines(current, proposed_changes),
      ...diffLines(null, unseen(args, proposal)),
    ]),
    ...[...warnings, ...(undo === undefined ? [] : [undo])].map(
      (text) => `! ${text.replace(/\s+/g, ' ')}`,
    ),
  ]
    .map(escaped)
    .join('\n');
}
