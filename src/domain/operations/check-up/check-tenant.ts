import * as z from 'zod';
import { entityName, localPath } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { CHECKS, type Check } from './findings.js';

const checkName = z.enum(Object.keys(CHECKS).filter((name): name is Check => name in CHECKS));

export const checkTenant = defineOperation({
  name: 'check_tenant',
  summary:
    'Give the tenant a check-up: broken links, empty required values, duplicates, orphaned tasks, broken forms and automations, public pages. Each finding has the call that mends it.',
  keywords:
    'audit health problems quality mess wrong unused clean up перевірка аудит проблеми якість даних лад помилки публічні',
  toolset: 'analysis',
  effect: 'read',
  example: { entity_names: 'Deals' },
  input: {
    entity_names: z.array(entityName).min(1).max(100).optional(),
    checks: z.array(checkName).min(1).optional().describe('All by default'),
    output_path: localPath.optional().describe('Saves a workbook. It replaces no file'),
  },
  run: async (args, context) => (await import('./run-checks.js')).runChecks(context, args),
});
