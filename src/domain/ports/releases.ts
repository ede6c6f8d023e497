/** The newest published version of this package. */
export interface Releases {
  /** Asks the package registry. */
  latest(): Promise<string>;
  /** What the registry said last, with no request. */
  lastKnown(): Promise<string | undefined>;
}
