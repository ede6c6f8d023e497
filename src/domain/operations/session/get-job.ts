import { flag, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';

export const getJob = defineOperation({
  name: 'get_job',
  summary: 'Wait for the result of a call that answered running: true, or cancel it.',
  toolset: 'session',
  effect: 'local',
  keywords: 'long running background progress status stop task довгий результат перебіг зупинити',
  example: { job_id: 'job-mjv3k2w0-5c1e9a41da59c4e8d11f8a0b7c3d2e6f' },
  input: {
    job_id: shortText,
    cancel: flag('Stop it. What it has written stays, and can be undone'),
  },
  run: ({ job_id: id, cancel = false }, context) => context.awaitJob(id.trim(), cancel),
});
