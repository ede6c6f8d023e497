import { entriesOf, textAt, type JsonObject } from '../../../../domain/base/json.js';
import { columnLines, type Cell, type Column } from './columns.js';
import { indented, oneLine, styled, wrapped, type Screen } from './screen.js';
import { isOverdue, isReference, proseText, repeatsAnother, TITLES, valueText } from './values.js';

const OVERDUE = '!';
const TIME = /^\d{4}-\d\d-\d\d(?: \d\d:\d\d)?(?: !)?$/;

/** With no id of its own, a row such as a group's count is known only by its related record. */
function apartFromNamesakes(rows: JsonObject[], key: string, texts: string[]): string[] {
  const ids = rows.map((row) => (!('id' in row) && isReference(row[key]) ? row[key].id : null));
  const firstIds = new Map(texts.map((text, at) => [text, ids[at]]));
  const shared = new Set(texts.filter((text, at) => firstIds.get(text) !== ids[at]));
  return texts.map((text, at) => (shared.has(text) && ids[at] ? `${text} #${ids[at]}` : text));
}

const isGroupOfNone = (row: JsonObject, key: string): boolean =>
  row[key] === null && 'count' in row && !('id' in row) && Object.keys(row)[0] === key;

function columnOf(rows: JsonObject[], key: string, isTitle: boolean, screen: Screen): Column {
  const texts = rows.map((row) =>
    isGroupOfNone(row, key) ? '(none)' : oneLine(valueText(row[key], key, screen)),
  );
  const cells = apartFromNamesakes(rows, key, texts).map((text, at): Cell => {
    const isLate = key === 'deadline' && isOverdue(rows[at] ?? {}, screen);
    return isLate ? { text: `${text} ${OVERDUE}`, style: 'red' } : { text };
  });
  const name = oneLine(key);
  if (isTitle) return { name, cells, kind: 'title' };
  if (rows.every((row) => typeof (row[key] ?? 0) === 'number'))
    return { name, cells, kind: 'number' };
  const isWhole =
    ['id', 'url'].includes(key) || cells.every(({ text }) => text === '' || TIME.test(text));
  return { name, cells, kind: isWhole ? 'whole' : 'text' };
}

function keysOf(rows: JsonObject[], { showsAll }: Screen): string[] {
  const keys = new Set(
    rows.flatMap((row) =>
      entriesOf(row).flatMap(([key]) => (!showsAll && repeatsAnother(row, key) ? [] : key)),
    ),
  );
  // A link is long, and says the least.
  return showsAll || !keys.delete('url') ? [...keys] : [...keys, 'url'];
}

function tableLines(rows: JsonObject[], screen: Screen, isPart: boolean): string[] {
  const keys = keysOf(rows, screen);
  const title = keys.find((key) => TITLES.includes(key));
  const columns = keys
    .map((key) => columnOf(rows, key, key === title, screen))
    .filter(({ cells }) => screen.showsAll || cells.some(({ text }) => text !== ''));
  // A record can be opened by its id, so its row is kept to one line. A finding cannot.
  const wraps = !keys.includes('id');
  const { lines, left } = columnLines(columns, wraps, screen);
  const remedy = screen.showsAll ? ': see --format json' : ': use --fields or --format json';
  const notes = [
    !isPart && rows.some((row) => isOverdue(row, screen)) && `${OVERDUE} is overdue.`,
    left.length > 0 && `No room for ${left.join(', ')}${isPart ? '' : remedy}.`,
  ].filter((note) => note !== false);
  const below = notes.flatMap((note) => wrapped(note, screen.width));
  return [...lines, ...below.map((line) => styled(line, 'dim', screen))];
}

const COMMENT_KEYS = ['id', 'createdAt', 'user', 'by', 'task', 'text', 'content'];

const bodyKeyOf = (row: JsonObject): string => ('content' in row ? 'content' : 'text');

const isComment = (row: JsonObject): boolean =>
  textAt(row, bodyKeyOf(row)) !== undefined &&
  'createdAt' in row &&
  Object.keys(row).every((key) => COMMENT_KEYS.includes(key));

function commentLines(row: JsonObject, screen: Screen): string[] {
  const text = (key: string): string => valueText(row[key], key, screen);
  const about = isReference(row.task) && `on #${row.task.id} ${text('task')}`;
  const head = [text('user') || text('by'), text('createdAt'), about || `comment ${text('id')}`];
  const body = proseText(textAt(row, bodyKeyOf(row)) ?? '', bodyKeyOf(row));
  return [
    ...wrapped(oneLine(head.filter(Boolean).join(' · ')), screen.width).map((line) =>
      styled(line, 'dim', screen),
    ),
    ...indented(screen, ({ width }) => wrapped(body, width)),
  ];
}

const isTick = (row: JsonObject): boolean =>
  typeof row.isDone === 'boolean' &&
  Object.keys(row).every((key) => ['id', 'title', 'isDone', 'createdAt'].includes(key));

const tickLines = (row: JsonObject, screen: Screen): string[] =>
  wrapped(
    oneLine(`[${row.isDone ? 'x' : ' '}] ${valueText(row.title, 'title', screen)}`),
    screen.width,
  );

/** Comments as a thread, a checklist with its ticks, and any other rows as a table. */
export function listLines(rows: JsonObject[], screen: Screen, isPart = false): string[] {
  if (screen.showsAll) return tableLines(rows, screen, isPart);
  if (rows.every(isComment)) return rows.flatMap((row) => commentLines(row, screen));
  if (isPart && rows.every(isTick)) return rows.flatMap((row) => tickLines(row, screen));
  return tableLines(rows, screen, isPart);
}
