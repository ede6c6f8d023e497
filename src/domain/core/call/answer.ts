import type { Json } from '../../base/json.js';
import type { Notice } from '../../base/notices.js';
import type { Legend, Presentation } from '../../ports/presentation.js';

/** What every caller gets back from an operation that did not fail. */
export interface Answer<Value = Json> {
  value: Value;
  /** What the caller is told beside the data. */
  notices: Notice[];
  /** The text of each notice. */
  notes: string[];
  /** False for a preview and for a job that was not fully done. */
  complete: boolean;
  /** Set when a list has more rows. */
  nextOffset?: number;
  /** Set after a write, for `undo`. */
  changeId?: string;
  /** Set for a preview and for a change over MCP. An `empty` preview has nothing to apply. */
  preview?: { id: string; state: 'open' | 'empty' | 'applied' };
  /** Set if it comes from a job, or says that one is running. */
  job?: { id: string; origin: Json; isRunning: boolean };
  /** Pictures for an agent to look at. */
  images?: Image[];
  /** What a shared server hands over, having no disk to save it on. */
  files?: EmbeddedFile[];
  /** The change as a person reads it, if the call asked with `presents`. */
  presentation?: Presentation;
  /** The titles for a chart, if the call asked with `presents`. */
  legend?: Legend;
}

export type Image = { mimeType: string; base64: string };

/** A whole file, as text or in base64. Its name ends the URI. */
export type EmbeddedFile = { uri: string; mimeType: string } & (
  { text: string } | { blob: string }
);

/** A stretch of a longer list. An operation returns one so that no list ends silently. */
export interface Page<Item extends Json = Json> {
  readonly isPage: typeof PAGE;
  rows: Item[];
  offset: number;
  more: boolean;
}

/** A symbol, so that no row of a tenant's can pass for a page. */
const PAGE = Symbol.for('suppa.page');

export function pageOf<Item extends Json>(rows: Item[], offset: number, more: boolean): Page<Item> {
  return { isPage: PAGE, rows, offset, more };
}

export type Output = Json | Page;

export function isPage(output: Output): output is Page {
  return typeof output === 'object' && output !== null && 'isPage' in output
    ? output.isPage === PAGE
    : false;
}

export type ValueOf<Result> = Result extends Page<infer Item> ? Item[] : Result;
