/** This copy of the package, and how it is set up. It holds no secret. */
export interface Installation {
  name: string;
  version: string;
  /** Such as Node's version, the home folder and the proxy. */
  facts: Record<string, string>;
  /** What looks like a mistake but stops nothing, such as a misspelt variable. */
  doubts: { detail: string; next: string }[];
}
