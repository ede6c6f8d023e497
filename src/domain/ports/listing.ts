import type { Filter } from '../platform/filters.js';
import type { Order } from '../platform/order.js';
import type { Projection } from '../platform/projection.js';
import type { Row } from './records-api.js';

/** A read of one table, with the way to understand its rows. */
export interface Listing<Item> {
  entity: string;
  filters: Filter[];
  fields: Projection;
  order?: Order[];
  decode: (row: Row) => Item;
}
