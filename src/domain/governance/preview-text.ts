import { stringify } from 'safe-stable-stringify';
import { isJsonObject, objectOr, type Json } from '../json.js';
import type { Proposal } from '../operation/confirm-gate.js';
import { clip, quote } from '../text/quote.js';

const LONGEST_LINE = 1000;
const MOST_LINES = 80;

/** As JSON, so that a tenant's text cannot pass for another line of the preview. */
function line(sign: string, name: string, value: Json): string {
  const text = `${sign} ${name === '' ? '' : `${JSON.stringify(name).slice(1, -1)}: `}${JSON.stringify(value)}`;
  const hidden = text.length - LONGEST_LINE;
  return hidden > 0 ? `${clip(text, LONGEST_LINE)} (${hidden} more characters)` : text;
}

const isLong = (value: Json | undefined): boolean => JSON.stringify(value ?? null).length > 200;

function changeLines(
  name: string,
  current: Json | undefined,
  proposed: Json | undefined,
): string[] {
  if (isJsonObject(proposed) && (name === '' || isLong(proposed))) {
    const now = objectOr(current);
    return [...new Set([...Object.keys(proposed), ...Object.keys(now)])].flatMap((key) =>
      changeLines(name === '' ? key : `${name}.${key}`, now[key], proposed[key]),
    );
  }
  if (proposed === undefined) return current === undefined ? [] : [line(' ', name, current)];
  const lines = (sign: string, value: Json): string[] =>
    (Array.isArray(value) && isLong(value) ? value : [value]).map((item) => line(sign, name, item));
  if (stringify(current) === stringify(proposed)) return [line(' ', name, proposed)];
  return [...(current === undefined ? [] : lines('-', current)), ...lines('+', proposed)];
}

/** A preview as a person reads it: what goes with a minus, and what comes with a plus. */
export function previewText(operation: string, proposal: Proposal): string {
  const { target, current, proposed_changes, warnings = [], undo } = proposal;
  const title = target.title === null ? undefined : quote(target.title);
  const lines = changeLines('', current ?? undefined, proposed_changes);
  return [
    `${operation} on ${target.tenant}: ${[target.entity, target.id, title].filter(Boolean).join(' ')}`,
    '',
    ...lines.slice(0, MOST_LINES),
    ...(lines.length > MOST_LINES ? [`(${lines.length - MOST_LINES} more lines)`] : []),
    ...[...warnings, ...(undo === undefined ? [] : [undo])].map(
      (text) => `! ${text.replace(/\s+/g, ' ')}`,
    ),
  ].join('\n');
}
