import { createAutomation } from './create-automation.js';
import { deleteAutomation } from './delete-automation.js';
import { getAutomationNodeSchema } from './get-automation-node-schema.js';
import { getAutomationRun } from './get-automation-run.js';
import { getAutomation } from './get-automation.js';
import { listAutomationNodeTypes } from './list-automation-node-types.js';
import { listAutomationRuns } from './list-automation-runs.js';
import { listAutomations } from './list-automations.js';
import { publishAutomation } from './publish-automation.js';
import { unpublishAutomation } from './unpublish-automation.js';
import { updateAutomation } from './update-automation.js';

export const AUTOMATIONS_TOOLSET = [
  listAutomations,
  getAutomation,
  listAutomationRuns,
  getAutomationRun,
  listAutomationNodeTypes,
  getAutomationNodeSchema,
  createAutomation,
  updateAutomation,
  deleteAutomation,
  publishAutomation,
  unpublishAutomation,
] as const;
