/** The operation that waits for a job, and so never becomes one. */
export const GET_JOB = 'get_job';

/** The jobs of this process, by id, each until its outcome is kept. */
export const runningJobs = new Map<string, { ended: Promise<void>; cancel: () => void }>();

/** Before a process ends, so that each job stops between two requests and says how far it got. */
export function cancelJobs(): void {
  for (const job of runningJobs.values()) job.cancel();
}
