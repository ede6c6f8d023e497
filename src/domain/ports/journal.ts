import type { JsonObject } from '../base/json.js';
import type { EntityChanges } from './builder-api.js';
import type { Arrangement } from './records-api.js';
import type { FieldDefinition } from './schema-api.js';

/** What it takes to reverse one write. Relations are ids, and encrypted fields are left out. */
export type BeforeImage =
  /** The tenant gives a copy tabular rows of its own, which no reply names. */
  | { kind: 'create'; entity: string; isCopy?: boolean | undefined }
  | {
      kind: 'update';
      entity: string;
      id: number;
      before: JsonObject;
      after: JsonObject;
      /** The old values of fields that the tenant sets in answer to this write. */
      implied?: JsonObject | undefined;
    }
  | { kind: 'remove' | 'restore'; entity: string; ids: number[] }
  /** `order` is that of all the rows `within`, before `ids` were moved or removed. */
  | { kind: 'move'; entity: string; ids: number[]; within: Arrangement; order: number[] }
  | { kind: 'field'; entity: string; before: FieldDefinition; after: FieldDefinition }
  | { kind: 'entity'; entity: string; before: EntityChanges; after: EntityChanges }
  /** A part of the change that undo leaves as it is. */
  | { kind: 'gap'; entity: string; reason: string };

/** When a change last wrote to these rows, by the tenant's clock. `ids` are runs, from first to last. */
export type WriteStamp = {
  entity: string;
  updatedAt: string;
  ids?: [number, number][] | undefined;
};

export type JournalEvent =
  /** Written before a request. `step` counts from 1. Version 1 has none, and wrote one request at a time. */
  | { event: 'intent'; step?: number | undefined; images: BeforeImage[] }
  /** That intent took effect, and made these rows. */
  | { event: 'done'; step?: number | undefined; created: number[] }
  /** That intent surely had no effect. With neither of the two, nobody knows. */
  | { event: 'failed'; step?: number | undefined }
  | ({ event: 'stamped' } & WriteStamp)
  /** The call is over, after this many intents. A call that finishes a cancelled one adds more. */
  | { event: 'ended'; steps: number }
  /** No part of the change can be undone. */
  | { event: 'final'; reason: string }
  | { event: 'marked'; state: 'applied' | 'undone' | 'partly_undone' };

export interface ChangeHeader {
  id: string;
  time: string;
  /** The origin. */
  tenant: string;
  operation: string;
  target: { entity: string; id: number | null; title: string | null };
  /** The change that this one reversed. Several are separated by commas. */
  undoes?: string | undefined;
  /** A digest that stands for the MCP connection that made it. */
  connection?: string | undefined;
}

export interface StoredChange {
  header: ChangeHeader;
  events: JournalEvent[];
  /** Its call is still writing. */
  isOpen?: boolean | undefined;
  /** A part of it could not be read. */
  isDamaged?: boolean | undefined;
}

/** Keeps recent changes, and forgets the oldest that have ended by itself. */
export interface Journal {
  begin(header: ChangeHeader): Promise<void>;
  append(id: string, event: JournalEvent): Promise<void>;
  read(id: string): Promise<StoredChange | undefined>;
  /** The newest first. */
  changes(): AsyncIterable<StoredChange>;
}
