import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { runningJobs } from '../../../domain/core/jobs/running-jobs.js';
import type { SharedValues } from '../../../domain/ports/team-store.js';

/** Most calls are over before they first look for a cancellation that another replica got. */
const [FIRST_LOOK_MS, LOOK_MS] = [300, 200];
const KEPT_SECONDS = 60;

const running = new Map<string, Set<AbortController>>();
const endings = new Set<Promise<unknown>>();

/** Once no call is running. One may outlast its connection, or go on as a job. */
export const allCallsEnded = (): Promise<unknown> =>
  Promise.allSettled(endings).then(() =>
    Promise.allSettled([...runningJobs.values()].map(({ ended }) => ended)),
  );

/**
 * The calls of one session before revision 2026-07-28. There a dropped connection cancels nothing,
 * and a notification does, which any replica may get.
 */
export class RunningCalls {
  constructor(
    private readonly caller: string,
    private readonly session: string,
    private readonly shared: SharedValues | undefined,
  ) {}

  run<Result>(
    id: string | number,
    work: (cancelled: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const [key, call, over] = [this.keyOf(id), new AbortController(), new AbortController()];
    const calls = running.get(key) ?? new Set<AbortController>();
    running.set(key, calls.add(call));
    this.watch(key, call, over.signal).catch(() => undefined);
    const result = work(call.signal).finally(() => {
      over.abort(null);
      endings.delete(result);
      if (calls.delete(call) && calls.size === 0) running.delete(key);
    });
    endings.add(result);
    return result;
  }

  async cancel(id: string | number): Promise<void> {
    const [key, time] = [this.keyOf(id), String(Date.now())];
    const calls = running.get(key);
    if (calls) for (const call of calls) call.abort();
    else await this.shared?.set(key, time, KEPT_SECONDS);
  }

  private async watch(key: string, call: AbortController, over: AbortSignal): Promise<void> {
    // With no session, an earlier call may have had the same id.
    const since = this.session === '' ? Date.now() : 0;
    for (let pause = FIRST_LOOK_MS; this.shared && !call.signal.aborted; pause = LOOK_MS) {
      await setTimeout(pause, undefined, { signal: over });
      if (Number(await this.shared.get(key).catch(() => undefined)) >= since) call.abort();
    }
  }

  /** The host chooses a call's id, so its length is not ours to trust. */
  private keyOf(id: string | number): string {
    const digest = createHash('sha256').update(JSON.stringify([this.caller, this.session, id]));
    return `cancelled:1:${digest.digest('base64url')}`;
  }
}
