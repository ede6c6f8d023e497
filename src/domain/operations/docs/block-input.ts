import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { textAt, type Json, type JsonObject } from '../../base/json.js';
import { toHtml } from '../../base/text/html.js';
import type { Losses } from '../../base/text/losses.js';
import { fold } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { jsonObject, jsonValue } from '../../core/call/argument-types.js';
import { textsOf } from '../../core/read/titles.js';
import { holdsMarker } from '../../core/trimming/long-values.js';
import {
  assertFits,
  BLOCK_TYPES,
  isWebAddress,
  MAX_BLOCKS,
  URL_PROPERTIES,
  type Draft,
} from './blocks.js';
import { newTable, tableShape, type Table } from './tables.js';

const cell = z.union([z.string(), z.number()]).transform(String);
const grid = z.array(z.array(cell).max(100)).min(1).max(5000);

const tableInput = z.union(
  [
    tableShape,
    grid.transform((rows) => ({ headerRow: true, grid: rows })),
    z
      .strictObject({
        headers: z.array(cell).optional(),
        headerRow: z.boolean().optional(),
        rows: grid,
      })
      .transform(({ headers, headerRow = true, rows }) => ({
        headerRow,
        grid: headers ? [headers, ...rows] : rows,
      })),
  ],
  'must be rows of cells, such as [["Name","Role"],["Anna","QA"]]',
);

export interface BlockInput {
  type?: string | undefined;
  title?: string | number | undefined;
  properties?: JsonObject | undefined;
  format?: JsonObject | undefined;
  table?: Json | undefined;
  children?: BlockInput[] | undefined;
}

const blockInput: z.ZodType<BlockInput, BlockInput> = z.strictObject({
  type: z.string().optional(),
  title: z.union([z.string(), z.number()]).optional(),
  properties: jsonObject.optional(),
  format: jsonObject.optional(),
  table: jsonValue.optional(),
  children: z.lazy(() => z.array(blockInput)).optional(),
});

export const blocksArgument = z
  .custom<BlockInput | BlockInput[]>()
  .transform((given) => [given].flat())
  .pipe(z.array(blockInput).min(1).max(MAX_BLOCKS))
  .describe('[{type, title, properties?, format?, table?, children?}]');

async function paragraph(text: string, losses: Losses): Promise<string> {
  const html = await toHtml(text, losses);
  return /^\s*<p[\s>]/.test(html) ? html : `<p>${html}</p>`;
}

async function safeTable(given: Json, losses: Losses): Promise<Table> {
  const parsed = tableInput.safeParse(given);
  if (!parsed.success)
    throw invalidArgument(`table ${parsed.error.issues[0]?.message ?? ''}.`, 'Correct it.');
  const stored = tableShape.safeParse(parsed.data).data;
  const table = stored ?? newTable(grid.parse(parsed.data.grid), parsed.data.headerRow);
  for (const one of table.rows.flatMap(({ cells }) => cells))
    one.content = await paragraph(one.content, losses);
  return table;
}

/** A caller's properties as the platform stores them, with text kept as text. */
export async function safeProperties(
  type: string,
  given: JsonObject,
  losses: Losses,
): Promise<JsonObject> {
  if (holdsMarker(given))
    throw invalidArgument('A value is a marker for trimmed text.', 'Send the text itself.');
  for (const key of URL_PROPERTIES.values()) {
    if (given[key] !== undefined && !isWebAddress(textAt(given, key) ?? '')) {
      throw invalidArgument(`${key} is ${quote(given[key])}.`, 'Give an http or https address.');
    }
  }
  const [title] = textsOf(given.title);
  const isPlain = type === 'code' || (type === 'table' && title === '');
  return {
    ...given,
    ...(title !== undefined && { title: isPlain ? title : await paragraph(title, losses) }),
    ...(given.table !== undefined && { table: await safeTable(given.table, losses) }),
  };
}

async function draftOf(
  { title, table, properties, format, children = [], ...block }: BlockInput,
  losses: Losses,
): Promise<Draft> {
  const typed = block.type ?? (table ? 'table' : 'text');
  const type = BLOCK_TYPES.find((known) => fold(known) === fold(typed));
  if (type === undefined) {
    throw invalidArgument(
      `There is no block type ${quote(typed)}.${nearestHint(typed, BLOCK_TYPES)}`,
      `Use one of: ${BLOCK_TYPES.join(', ')}.`,
    );
  }
  const given: JsonObject = {
    title: '',
    content: [],
    ...(type === 'checkList' && { checked: false }),
    ...properties,
  };
  Object.assign(given, title !== undefined && { title }, table !== undefined && { table });
  const needed = type === 'table' ? 'table' : URL_PROPERTIES.get(type);
  if (needed !== undefined && given[needed] === undefined) {
    throw invalidArgument(`A block of type ${type} needs properties.${needed}.`, 'Add it.');
  }
  return {
    type,
    format,
    properties: await safeProperties(type, given, losses),
    children: await Promise.all(children.map((one) => draftOf(one, losses))),
  };
}

export async function draftsOfInput(blocks: BlockInput[], losses: Losses): Promise<Draft[]> {
  const drafts = await Promise.all(blocks.map((one) => draftOf(one, losses)));
  assertFits(drafts, 'blocks_json');
  return drafts;
}
