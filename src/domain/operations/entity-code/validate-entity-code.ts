import * as z from 'zod';
import { localPath } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { reportOf, REPORTS } from './reports.js';

export const validateEntityCode = defineOperation({
  name: 'validate_entity_code',
  summary:
    "Check an application's *.entity.ts and *.seed.ts files, where a class is a migration. Run it before calling entity code done.",
  toolset: 'entity-code',
  effect: 'local',
  needs: ['disk'],
  example: { app_root: '.' },
  input: {
    app_root: localPath.describe('The folder with tsconfig.json'),
    strict: z.boolean().default(true).describe('false demotes rule violations'),
    report: z.enum(REPORTS).default('json'),
  },
  async run({ app_root, strict, report }, { disk, sources, markIncomplete }) {
    const [application, { judgeCode }] = await Promise.all([
      disk.folder(app_root).then((root) => sources.read(root)),
      import('./judge-code.js'),
    ]);
    const verdict = judgeCode(application, strict);
    if (!verdict.passed) markIncomplete();
    return reportOf(verdict, report);
  },
});
