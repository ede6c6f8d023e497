/** A value to set in a server's entry, and the keys that lead to it from there. */
export type EntryValue = { at: string[]; value: unknown };

/** Both methods throw an error that says what is wrong with the file. */
export interface ConfigFormat {
  parse(text: string): unknown;
  /** Leaves comments, layout and every other value as they are. */
  withValues(text: string, entry: [section: string, name: string], values: EntryValue[]): string;
}
