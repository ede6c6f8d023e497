import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { textAt, valueAt, type Json, type JsonObject } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { jsonObject } from '../../core/call/argument-types.js';
import type { Row } from '../../ports/records-api.js';
import { mendedProperties } from './loose-blocks.js';
import { tableProperties, type Table } from './tables.js';

/** The platform's own editor reads this many levels below the top. */
export const MAX_DEPTH = 10;
export const MAX_BLOCKS = 10_000;

/** Types whose whole content is the rich text in `properties.title`. */
export const TEXT_TYPES =
  'text head1 head2 head3 bulletList numberedList checkList quote callout toggle'.split(' ');

/** Types that stand for an address, with the property that holds it. */
export const URL_PROPERTIES = new Map([
  ['embed', 'embed_url'],
  ['youtube', 'youtube_url'],
  ['links', 'url'],
]);

export const BLOCK_TYPES = [
  ...TEXT_TYPES,
  ...URL_PROPERTIES.keys(),
  ...'divider code table banner column_list attachment page'.split(' '),
];

/** A block that is not stored yet. */
export type Draft = {
  type: string;
  properties: JsonObject;
  format?: JsonObject | undefined;
  children: Draft[];
  /** The stored block that this one stands for, where Markdown cannot spell it out. */
  standsFor?: number | undefined;
  /** The number that it had in a numbered list. The platform stores none. */
  number?: number | undefined;
};

export type Block = {
  id: number;
  type: string;
  properties: JsonObject;
  /** The properties as the tenant has them, where those above had to be mended. */
  stored?: JsonObject;
  format: JsonObject;
  attachments: { id: number; fileName: string }[];
  children: Block[];
};

export const titleHtml = ({ properties }: { properties: JsonObject }): string =>
  textAt(properties, 'title') ?? '';

export function textDraft(type: string, html: string, properties: JsonObject = {}): Draft {
  return {
    type,
    properties: { title: `<p>${html}</p>`, content: [], ...properties },
    children: [],
  };
}

export const tableDraft = (table: Table): Draft => ({
  type: 'table',
  properties: tableProperties(table),
  children: [],
});

export function withDescendants<Node extends { children: Node[] }>(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => [node, ...withDescendants(node.children)]);
}

export function assertFits(drafts: Draft[], what: string): void {
  let level = drafts;
  for (let depth = 0; depth <= MAX_DEPTH; depth += 1)
    level = level.flatMap(({ children }) => children);
  if (level.length > 0) {
    throw invalidArgument(
      `${what} nests more than ${MAX_DEPTH} levels below the top.`,
      'Flatten it.',
    );
  }
  if (withDescendants(drafts).length > MAX_BLOCKS) {
    throw invalidArgument(
      `${what} has more than ${MAX_BLOCKS} blocks.`,
      'Split it over several pages.',
    );
  }
}

const live = <Item extends object>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess(
    (rows: Json) =>
      Array.isArray(rows) ? rows.filter((row) => valueAt(row, 'deletedAt') == null) : [],
    z.array(item),
  );

export const blockShape: z.ZodType<Block> = z
  .object({
    id: z.coerce.number(),
    type: z.string().catch(''),
    properties: jsonObject.catch({}),
    format: jsonObject.catch({}),
    attachments: live(z.object({ id: z.coerce.number(), fileName: z.string().catch('') })).catch(
      [],
    ),
    children: z.lazy(() => live(blockShape)).default([]),
  })
  .transform((block) => {
    const properties = mendedProperties(block.type, block.properties);
    return properties ? { ...block, properties, stored: block.properties } : block;
  });

export const storedProperties = ({ stored, properties }: Block): JsonObject => stored ?? properties;

/** Stored rows as blocks, without the deleted ones that a tree brings along. */
export const blocksOf = (rows: Row[]): Block[] => live(blockShape).parse(rows);

export const isWebAddress = (url: string): boolean => /^https?:\/\/\S+$/i.test(url);

/** For new drafts that name a stored block, which cannot be made again from its link. */
export function strayWarnings(added: Draft[]): Remark[] {
  const strays = added.flatMap(({ standsFor }) =>
    standsFor === undefined ? [] : `block:${standsFor}`,
  );
  return strays.length > 0
    ? [
        forPerson(
          'loss',
          `Markdown cannot copy ${listSome(strays)}: only the link's text is written.`,
          `Markdown не може скопіювати ${listSome(strays)}: буде записано лише текст посилання.`,
        ),
      ]
    : [];
}
