import * as z from 'zod';
import { invalidArgument } from '../base/errors.js';
import { quote } from '../base/text/quote.js';

export type Order = { field: string; order: 'asc' | 'desc' };

function readOne(text: string): Order {
  const [field = '', direction = 'asc', ...rest] = text.trim().split(/[:\s]+/);
  const order = direction.toLowerCase();
  if (field !== '' && rest.length === 0 && (order === 'asc' || order === 'desc')) {
    return { field, order };
  }
  throw invalidArgument(
    `order_by cannot be read at ${quote(text)}.`,
    'Write field:asc or field:desc, with commas between several.',
  );
}

export function readOrder(text: string): Order[] {
  return text
    .split(',')
    .filter((part) => part.trim() !== '')
    .map(readOne);
}

/** Rows that tie have no fixed order, so without `id` paging could repeat some and skip others. */
export function withTieBreak(order: Order[] = []): Order[] {
  if (order.some(({ field }) => field === 'id')) return order;
  return [...order, { field: 'id', order: order.at(-1)?.order ?? 'asc' }];
}

export const orderArgument = z
  .string()
  .max(500)
  .default('createdAt:desc')
  .transform(readOrder)
  .describe('field:asc or field:desc, comma-separated');
