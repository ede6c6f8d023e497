import type { JsonObject } from '../../base/json.js';
import type { Filter } from '../../platform/filters.js';

/** In the order in which their counts are shown. */
export const FATES = [
  'create',
  'update',
  'delete',
  'restore',
  'move',
  'unchanged',
  'refused',
] as const;
export type Fate = (typeof FATES)[number];

/** One record of an outline, or one part of a page. Its values are as the tenant stores them. */
export interface Item {
  /** Whose fields the keys of `before` and `after` are. Without it they are plain labels. */
  entity?: string;
  /** Its title is looked up, unless `title` gives it. */
  id?: number;
  title?: string | null;
  /** What happens to it, where its values do not say. */
  fate?: Fate;
  before?: JsonObject;
  after?: JsonObject;
  /** Its texts are Markdown or code, and are shown as they are, although they may open like HTML. */
  isVerbatim?: boolean;
}

/** What a person needs to judge a plan whose `proposed` and `current` only sum it up. */
export interface Outline {
  /** The filter that chose the records. */
  selection?: Selection;
  counts?: Partial<Record<Fate, number>>;
  /** What the counts are of, unless it is records. */
  counted?: 'blocks';
  items: Item[];
  /** How many there are, where `items` is a sample. */
  total?: number;
  /** Whatever else is to be shown, by label. A text here is verbatim. */
  details?: JsonObject;
}

export type Selection = { filters: Filter[]; text?: string | undefined };
