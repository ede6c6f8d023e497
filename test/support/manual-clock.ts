/** Time passes only when a test, or a sleep, moves it. */
export class ManualClock {
  sleeps = [];
  private time;

  constructor(start) {
    this.time = new Date(start).getTime();
  }

  now() {
    return new Date(this.time);
  }

  advance(milliseconds) {
    this.time += milliseconds;
  }

  async sleep(milliseconds, signal = undefined) {
    signal?.throwIfAborted();
    this.sleeps.push(milliseconds);
    this.advance(milliseconds);
  }
}
