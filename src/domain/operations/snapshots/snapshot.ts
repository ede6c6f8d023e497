import type { ReadContext } from '../../core/call/call-context.js';
import type { Slot } from '../../core/read/slots.js';
import type { DeletedScope } from '../../ports/records-api.js';
import type { Title } from '../../ports/schema-api.js';

/** An entity as a backup holds it. A relation's `targetTitleField` is set only where rows have that title. */
export interface EntityShape {
  entity: string;
  title: Title;
  titleField: string | undefined;
  /** The entity whose records its rows belong to, as comments, tabular rows and pages do. */
  owner: string | undefined;
  isTabularPart: boolean;
  isClientEntity: boolean;
  /** Without `id` and the encrypted fields. */
  slots: Slot[];
}

/** A tenant as it was in a backup, or as it is now. */
export interface Snapshot {
  /** Reads it as a tenant is read. */
  readonly context: ReadContext;
  /** The scope that brings all its rows. */
  readonly everyRow: DeletedScope;
  /** Or why the entity cannot be read there. */
  shapeOf(entity: string): Promise<EntityShape | string>;
  /** The ids of a page's blocks in reading order, where that is known. */
  orderOf(page: number): Promise<number[] | undefined>;
}
