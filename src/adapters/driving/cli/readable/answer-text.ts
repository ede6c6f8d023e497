import {
  entriesOf,
  isJsonObject,
  objectsIn,
  type Json,
  type JsonObject,
} from '../../../../domain/base/json.js';
import { listLines } from './list-lines.js';
import { schemaRow } from './schema-rows.js';
import { indented, oneLine, spaces, styled, widthOf, wrapped, type Screen } from './screen.js';
import {
  isMarkup,
  isOverdue,
  isReference,
  proseText,
  repeatsAnother,
  TITLES,
  valueText,
} from './values.js';

type Member = [key: string, value: Json];

/** These stand under a record's fields with no label. */
const BODIES = ['htmlDescription', 'description'];

const isEmpty = (value: Json): boolean =>
  value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);

const headingOf = (key: string): string =>
  oneLine(key.replaceAll('_', ' ')).replace(/^./u, (first) => first.toUpperCase());

const depthOf = (value: Json | undefined): number =>
  typeof value === 'object' && value !== null
    ? 1 + Object.values(value).reduce<number>((most, inner) => Math.max(most, depthOf(inner)), 0)
    : 0;

/** Related records are named on one line, but for subtasks and files, whose ids one goes on with. */
function isRows([key, value]: Member, isRecord: boolean): boolean {
  if (!Array.isArray(value) || !value.every(isJsonObject)) return false;
  if (!isRecord) return true;
  return value.some((row) => key === 'children' || 'fileName' in row || !isReference(row));
}

/** What does not fit beside a label: rows, prose, sentences and nested data. */
function blockOf(member: Member, isRecord: boolean, screen: Screen): string[] | undefined {
  const [key, value] = member;
  const text = (body: string): string[] => indented(screen, ({ width }) => wrapped(body, width));
  if (isRows(member, isRecord) && (isEmpty(value) || depthOf(value) <= 4))
    return indented(screen, (inner) =>
      isEmpty(value) ? [] : listLines(objectsIn(value), inner, true),
    );
  if (typeof value === 'string') {
    const isProse = BODIES.includes(key) || isMarkup(value, key) || value.includes('\n');
    return isProse && value !== '' ? text(proseText(value, key)) : undefined;
  }
  if (
    Array.isArray(value) &&
    value.some((item) => typeof item === 'string' && /\s.*\.$/.test(item))
  )
    return text(value.map((item) => `- ${valueText(item, key, screen)}`).join('\n'));
  return depthOf(value) > 2 && !isReference(value)
    ? text(JSON.stringify(value, undefined, 2))
    : undefined;
}

function pairLines(pairs: Member[], record: JsonObject, screen: Screen): string[] {
  const longest = pairs.reduce((most, [key]) => Math.max(most, widthOf(oneLine(key))), 0);
  const margin = Math.min(longest, Math.floor((screen.width ?? Infinity) / 2)) + 2;
  const width = screen.width === undefined ? undefined : screen.width - margin;
  return pairs.flatMap(([key, value]) => {
    const isLate = key === 'deadline' && isOverdue(record, screen);
    const parent = key === 'parent' && isReference(value) ? `#${value.id} ` : '';
    const text = parent + oneLine(valueText(value, key, screen)) + (isLate ? ', overdue' : '');
    const [labels, lines] = [wrapped(oneLine(key), margin - 2), wrapped(text, width)];
    return Array.from({ length: Math.max(labels.length, lines.length) }, (_line, at) => {
      const label = labels[at] ?? '';
      const shown = styled(lines[at] ?? '', isLate ? 'red' : undefined, screen);
      return (styled(label, 'dim', screen) + spaces(margin - widthOf(label)) + shown).trimEnd();
    });
  });
}

const headingLines = (text: string, screen: Screen): string[] =>
  wrapped(oneLine(text), screen.width).map((line) => styled(line, 'bold', screen));

function sectionLines(key: string, block: string[], screen: Screen): string[] {
  if (BODIES.includes(key) && !screen.showsAll) return block;
  if (block.length === 0) return wrapped(`${headingOf(key)}: none`, screen.width);
  return [...headingLines(headingOf(key), screen), ...block];
}

/** A record, or an answer with sections: its title, its short fields, then the longer parts. */
function objectParagraphs(answer: JsonObject, screen: Screen): string[][] {
  const isRecord = 'id' in answer;
  const title = isRecord ? TITLES.find((key) => answer[key] != null) : undefined;
  const isHeading = (key: string): boolean => title !== undefined && [title, 'id'].includes(key);
  const members = entriesOf(answer).filter(([key, value]) => {
    if (isHeading(key)) return false;
    if (screen.showsAll) return true;
    return !repeatsAnother(answer, key) && (!isEmpty(value) || isRows([key, value], isRecord));
  });

  const pairs: Member[] = [];
  const sections: string[][] = [];
  for (const member of members) {
    const block = blockOf(member, isRecord, screen);
    if (block) sections.push(sectionLines(member[0], block, screen));
    else pairs.push(member);
  }
  const id = valueText(answer.id, 'id', screen).replace(/^\d/, '#$&');
  const heading =
    title === undefined
      ? []
      : headingLines(`${id} ${valueText(answer[title], title, screen)}`, screen);
  return [[...heading, ...pairLines(pairs, answer, screen)], ...sections].filter(
    (lines) => lines.length > 0,
  );
}

/** The legend of a compact schema explains its JSON, which is not shown here. */
function forReading(answer: JsonObject, screen: Screen): JsonObject {
  const { _legend: legend, ...schema } = answer;
  if (legend === undefined) return answer;
  return { ...schema, fields: objectsIn(schema.fields).map((field) => schemaRow(field, screen)) };
}

/** An answer as a person reads it. Nothing of a tenant's in it can act on a terminal. */
export function answerText(value: Json, screen: Screen): string {
  const rows = [value].flat().map((row) => (isJsonObject(row) ? row : { value: row }));
  if (rows.length === 0) return '';
  const paragraphs = isJsonObject(value)
    ? objectParagraphs(forReading(value, screen), screen)
    : [listLines(rows, screen)];
  return paragraphs.map((lines) => `${lines.join('\n')}\n`).join('\n');
}
