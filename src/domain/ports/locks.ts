export interface Locks {
  /** Runs `work` while nobody else, in any process of this installation, holds the same name. */
  hold<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
}
