import { entriesOf, isJsonObject, type Json } from '../../base/json.js';
import { forAgent, type Notice } from '../../base/notices.js';
import { clip } from '../../base/text/quote.js';
import { isPage, type Answer, type Output } from '../call/answer.js';
import { marker, sizeOf } from './long-values.js';

const SETTING = 'SUPPA_MAX_RESULT_CHARS';
const LEFT_OUT = 'left out';
const SHRUNK = forAgent(
  'trimmed',
  `Values marked "${LEFT_OUT}" did not fit ${SETTING}. ` +
    'Ask for fewer fields, or read them with the suppa command.',
);

type Fitted = Pick<Answer, 'value' | 'notices' | 'nextOffset'>;

/** Room kept for the notes that this file adds. */
const RESERVE = 350;

/** Hosts limit an answer in tokens, and a letter outside ASCII takes about twice as many. */
const weightOf = (text: string): number => text.length + text.replace(/\p{ASCII}+/gu, '').length;

const lengthOf = (value: Json): number => weightOf(JSON.stringify(value));

/** How many of the first characters fit the room. */
export function charsFitting(text: string, room: number): number {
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

/** Notices get a quarter at most, so that they cannot crowd out the value. A change's id comes first. */
function shareRoom(all: Notice[], maxChars: number): { notices: Notice[]; room: number } {
  const isChange = ({ code }: Notice): boolean => code === 'change';
  let used = all.filter(isChange).reduce((sum, { text }) => sum + weightOf(text) + 1, 0);
  const notices = all.flatMap((notice) => {
    if (isChange(notice)) return notice;
    const room = maxChars / 4 - used;
    if (room < 2) return [];
    const fits = weightOf(notice.text) < room;
    const text = fits ? notice.text : clip(notice.text, charsFitting(notice.text, room - 2));
    used += weightOf(text) + 1;
    return { ...notice, text };
  });
  return { notices, room: maxChars - used - RESERVE };
}

/** For an answer with a page of rows beside the `rest`: as many as its size will not cut, and at least one. */
export function rowsFitting<Item extends Json>(
  rows: Item[],
  rest: Json,
  maxChars = Infinity,
): Item[] {
  const room = maxChars * 0.75 - RESERVE - lengthOf(rest);
  return room === Infinity ? rows : rows.slice(0, Math.max(countFitting(rows, room), 1));
}

export const moreRows = (nextOffset: number): Notice =>
  forAgent('more_rows', `More rows remain: continue with offset=${nextOffset}.`, {
    next_offset: nextOffset,
  });

/** Turns an operation's output into an answer that, with its notes, is under `maxChars`. */
export function fitAnswer(output: Output, own: Notice[], maxChars = Infinity): Fitted {
  const { notices, room } = shareRoom(own, maxChars);
  const value = isPage(output) ? output.rows : output;

  if (!Array.isArray(value)) {
    const fitted = room === Infinity ? value : shrink(value, room);
    return { value: fitted, notices: fitted === value ? notices : [...notices, SHRUNK] };
  }

  const { rows, shrunk } =
    room === Infinity ? { rows: value, shrunk: false } : fitRows(value, room);
  if (shrunk) notices.push(SHRUNK);
  if (rows.length < value.length) {
    notices.push(
      forAgent('more_rows', `Only ${rows.length} of ${value.length} rows fit ${SETTING}.`),
    );
  }
  if (!isPage(output) || !(output.more || rows.length < value.length))
    return { value: rows, notices };
  const nextOffset = output.offset + rows.length;
  notices.push(moreRows(nextOffset));
  return { value: rows, notices, nextOffset };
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
  own: Notice[],
  maxChars = Infinity,
): Fitted {
  const offset = from ?? 0;
  const { notices, room } = shareRoom(own, maxChars);
  const rest = text.slice(offset);
  if (offset > 0 && rest === '')
    notices.push(
      forAgent('empty', `offset ${offset} is past the end, which is at ${text.length}.`),
    );
  const fitting = charsFitting(rest, room);
  if (fitting === rest.length) return { value: rest, notices };
  const nextOffset = offset + cutPoint(rest, fitting);
  if (from === undefined) {
    notices.push(
      forAgent(
        'trimmed',
        `The text is cut at character ${nextOffset} of ${text.length}. Narrow the call, or give output_path where the tool has it.`,
      ),
    );
    return { value: text.slice(0, nextOffset), notices };
  }
  notices.push(
    forAgent(
      'more_rows',
      `This piece ends at character ${nextOffset} of ${text.length}: continue with offset=${nextOffset}. ` +
        'Join every piece before you replace the whole.',
      { next_offset: nextOffset },
    ),
  );
  return { value: text.slice(offset, nextOffset), notices, nextOffset };
}
