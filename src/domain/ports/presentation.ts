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
  /** Sentences on its reach: the filter in words, and "Showing 5 of 33". */
  facts: string[];
  sections: Section[];
  warnings: string[];
};
