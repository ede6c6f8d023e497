export interface Locks {
  /**
   * Runs `work` while nobody else, in any process of this installation, holds the same name.
   * With `until`, it waits for its turn as long as that has not aborted.
   */
  hold<Result>(name: string, work: () => Promise<Result>, until?: AbortSignal): Promise<Result>;
}
