function abortion(signal: AbortSignal, done: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => {
    const abort = (): void => reject(new Error('The wait was given up.'));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { signal: done });
  });
}

/** Runs work of one name in the order in which it came, one at a time. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  async hold<Result>(
    name: string,
    work: () => Promise<Result>,
    until?: AbortSignal,
  ): Promise<Result> {
    const earlier = this.last.get(name);
    const mine = this.after(earlier, until).then(work);
    // One that gave up must not let the next pass the one that it waited for.
    const ended = Promise.allSettled([earlier, mine]).then(() => {
      if (this.last.get(name) === ended) this.last.delete(name);
    });
    this.last.set(name, ended);
    return mine;
  }

  private async after(
    earlier: Promise<unknown> | undefined,
    until: AbortSignal | undefined,
  ): Promise<unknown> {
    if (!earlier || !until) return earlier;
    const done = new AbortController();
    return Promise.race([earlier, abortion(until, done.signal)]).finally(() => done.abort());
  }
}
