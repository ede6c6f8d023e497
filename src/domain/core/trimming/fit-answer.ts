import { entriesOf, isJsonObject, type Json } from '../../base/json.js';
import { clip } from '../../base/text/quote.js';
import { isPage, type Answer, type Output } from '../call/answer.js';
import { marker, sizeOf } from './long-values.js';

const SETTING = 'SUPPA_MAX_RESULT_CHARS';
const LEFT_OUT = 'left out';
const SHRUNK_NOTE =
  `Values marked "${LEFT_OUT}" did not fit ${SETTING}. ` +
  'Ask for fewer fields, or read them with the suppa command.';

/** Room kept for the notes that this file adds. */
const RESERVE = 350;

/** Hosts limit an answer in tokens, and a letter outside ASCII takes about twice as many. */
const weightOf = (text: string): number => text.length + text.replace(/\p{ASCII}+/gu, '').length;

const lengthOf = (value: Json): number => weightOf(JSON.stringify(value));

/** How many of the first characters fit the room. */
function charsFitting(text: string, room: number): number {
  let [at, used] = [0, 0];
  while (at < text.length && (used += text.charCodeAt(at) > 127 ? 2 : 1) <= room) at += 1;
  return at;
}

function countFitting(items: Json[], room: number): number {
  let used = 1;
  const firstOver = items.findIndex((item) => (used += lengthOf(item) + 1) > room);
  return firstOver === -1 ? items.length : firstOver;
}

/** Leaves out the largest parts first. Text goes whole or not at all: half a value would mislead. */
function shrink(value: Json, room: number): Json {
  if (lengthOf(value) <= room) return value;
  const gone = marker(sizeOf(value), 'chars', LEFT_OUT);
  if (lengthOf(value) <= lengthOf(gone)) return value;
  if (Array.isArray(value)) {
    const kept = countFitting(value, room - lengthOf(gone) - 10);
    return [...value.slice(0, kept), marker(value.length - kept, 'more items', LEFT_OUT)];
  }
  if (!isJsonObject(value)) return gone;

  const smaller = { ...value };
  let excess = lengthOf(value) - room;
  const members = entriesOf(value).map(([key, inner]) => ({ key, inner, size: lengthOf(inner) }));
  for (const { key, inner, size } of members.sort((a, b) => b.size - a.size)) {
    const shrunk = shrink(inner, size - excess);
    smaller[key] = shrunk;
    excess -= size - lengthOf(shrunk);
    if (excess <= 0) return smaller;
  }
  return { ...(typeof value.id === 'number' && { id: value.id }), _rest: gone };
}

function fitRows(rows: Json[], room: number): { rows: Json[]; shrunk: boolean } {
  const [first] = rows;
  const kept = countFitting(rows, room);
  if (kept > 0 || first === undefined) return { rows: rows.slice(0, kept), shrunk: false };
  // An empty page would leave the offset where it was, and a reader paging in circles.
  return { rows: [shrink(first, room - 2)], shrunk: true };
}

function fitNotes(notes: string[], room: number): string[] {
  const joined = notes.join('\n');
  return weightOf(joined) > room ? [clip(joined, charsFitting(joined, room))] : notes;
}

/** Notes get a quarter at most, so that they cannot crowd out the value. */
function shareRoom(ownNotes: string[], maxChars: number): { notes: string[]; room: number } {
  const notes = [...fitNotes(ownNotes, maxChars / 4)];
  return { notes, room: maxChars - weightOf(notes.join('\n')) - RESERVE };
}

/** Turns an operation's output into an answer that, with its notes, is under `maxChars`. */
export function fitAnswer(
  output: Output,
  ownNotes: string[],
  maxChars = Infinity,
): Omit<Answer, 'complete'> {
  const { notes, room } = shareRoom(ownNotes, maxChars);
  const value = isPage(output) ? output.rows : output;

  if (!Array.isArray(value)) {
    const fitted = room === Infinity ? value : shrink(value, room);
    return { value: fitted, notes: fitted === value ? notes : [...notes, SHRUNK_NOTE] };
  }

  const { rows, shrunk } =
    room === Infinity ? { rows: value, shrunk: false } : fitRows(value, room);
  if (shrunk) notes.push(SHRUNK_NOTE);
  if (rows.length < value.length) {
    notes.push(`Only ${rows.length} of ${value.length} rows fit ${SETTING}.`);
  }
  if (!isPage(output) || !(output.more || rows.length < value.length))
    return { value: rows, notes };
  const nextOffset = output.offset + rows.length;
  notes.push(`More rows remain: continue with offset=${nextOffset}.`);
  return { value: rows, notes, nextOffset };
}

/** Between blocks if that wastes little room, else between lines, and never inside a character. */
function cutPoint(text: string, room: number): number {
  const ends = ['\n\n', '\n'].map((gap) => text.lastIndexOf(gap, room - gap.length) + gap.length);
  return ends.find((end) => end > room / 2) ?? clip(text, room).length - 1;
}

/** A piece of a long text. `offset` counts characters, so the pieces join up to the whole. Not every call has one. */
export function fitText(
  text: string,
  from: number | undefined,
  ownNotes: string[],
  maxChars = Infinity,
): Omit<Answer, 'complete'> {
  const offset = from ?? 0;
  const { notes, room } = shareRoom(ownNotes, maxChars);
  const rest = text.slice(offset);
  if (offset > 0 && rest === '')
    notes.push(`offset ${offset} is past the end, which is at ${text.length}.`);
  const fitting = charsFitting(rest, room);
  if (fitting === rest.length) return { value: rest, notes };
  const nextOffset = offset + cutPoint(rest, fitting);
  if (from === undefined) {
    notes.push(
      `The text is cut at character ${nextOffset} of ${text.length}. Narrow the call, or give output_path where the tool has it.`,
    );
    return { value: text.slice(0, nextOffset), notes };
  }
  notes.push(
    `This piece ends at character ${nextOffset} of ${text.length}: continue with offset=${nextOffset}. ` +
      'Join every piece before you replace the whole.',
  );
  return { value: text.slice(offset, nextOffset), notes, nextOffset };
}
