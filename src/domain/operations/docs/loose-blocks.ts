import { escapeText } from 'entities';
import * as z from 'zod';
import { textAt, type JsonObject } from '../../base/json.js';
import { newTable, tableProperties, tableShape, type Table } from './tables.js';

const cell = z
  .union([z.string(), z.number()])
  .transform((text) => `<p>${escapeText(String(text))}</p>`);

const gridShape = z.object({
  headers: z.array(cell).optional(),
  headerRow: z.boolean().optional(),
  rows: z.array(z.array(cell)).min(1),
});

function tableIn(properties: JsonObject): Table | undefined {
  const grid = gridShape.safeParse(properties).data;
  if (!grid) return tableShape.safeParse(properties).data;
  // The same ids at every read, or a preview would always be stale.
  let count = 0;
  const nextId = (): string => String((count += 1)).padStart(8, '0');
  return newTable(
    [...(grid.headers ? [grid.headers] : []), ...grid.rows],
    grid.headerRow ?? true,
    nextId,
  );
}

/**
 * The vendor's MCP server stores a table as the whole of `properties`, and wraps code in `<p>`.
 * It leaves `content` out, which tells its code from a real sample of HTML. For such a block this
 * gives the properties that the platform's editor would have stored.
 */
export function mendedProperties(type: string, properties: JsonObject): JsonObject | undefined {
  if (type === 'table' && properties.table === undefined) {
    const table = tableIn(properties);
    return table && tableProperties(table);
  }
  if (type !== 'code' || properties.content !== undefined) return undefined;
  const title = (textAt(properties, 'title') ?? '').replace(/^<p>(.*)<\/p>$/s, '$1');
  return { ...properties, title, content: [] };
}
