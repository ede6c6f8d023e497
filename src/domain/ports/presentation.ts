/** A stretch of a text that changes. One without a mark stays as it is. */
export type Piece = { text: string; mark?: 'removed' | 'added' };

/** One field, or one thing that happens. A side that is null has nothing to show. */
export type Line = {
  label: string;
  now: string | null;
  after: string | null;
  /** Stands in for both sides of a longer text: its changed words, with some around them. */
  diff?: Piece[];
};

/** The lines of one record, or of one part of the change. */
export type Section = { title: string | null; lines: Line[] };

/**
 * A change as a person reads it, with labels, titles and local times. The card, the terminal and
 * the approval question all show this. Every string is plain text.
 */
export type Presentation = {
  language: 'en' | 'uk';
  /** What is asked for, such as "Update task". */
  action: string;
  /** What it is done to, such as "Tasks #5: Fix the login". */
  subject: string;
  tenant: string;
  /** Sentences on its reach: the filter in words, and the counts. */
  facts: string[];
  /** One for each row that is shown, and then one for whatever else there is to say. */
  sections: Section[];
  /** Set if only some of the rows are shown. `text` says so: "Showing 5 of 33". */
  sample?: { shown: number; total: number; text: string } | undefined;
  warnings: string[];
};

/** What people call one key of a chart's rows. `values` has the titles of an enum's values. */
export type LegendColumn = {
  title: string;
  /** Of a query's column: it names a row, is drawn, or is only shown in the table. */
  role?: 'label' | 'measure' | 'detail' | undefined;
  decimals?: number | undefined;
  values?: Record<string, string> | undefined;
};

/** The tenant's own words for a chart. */
export type Legend = { subject: string; filter: string[]; columns: Record<string, LegendColumn> };
