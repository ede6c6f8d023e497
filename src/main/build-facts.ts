// What the build and the reference pages compute from the sources.
export { CHECKS } from '../adapters/driven/suppa-http/checks/run-checks.js';
export {
  ASSUMED_COLUMNS,
  ASSUMED_ENTITIES,
  ASSUMED_KEYS,
  ROUTES,
} from '../adapters/driven/suppa-http/routes.js';
export { exitCodeOf } from '../adapters/driving/cli/exit-code.js';
export { DAILY_TOOLS } from '../adapters/driving/mcp/daily-tools.js';
export { listTools } from '../adapters/driving/mcp/tool-listing.js';
export { CATALOG } from '../domain/catalog.js';
export { RULES } from '../domain/operations/entity-code/judge-code.js';
export { ERROR_CODES } from '../domain/base/errors.js';
export { NOTICE_CODES } from '../domain/base/notices.js';
export { FINDING_CODES, isWarning } from '../domain/operations/forms/finding-codes.js';
export { argumentSpecs } from '../domain/core/call/argument-specs.js';
export { modelShape } from '../domain/operations/schema/as-code/model-shape.js';
export { DIALECTS } from '../sandbox/dialects.js';
export { VARIABLES } from '../settings/variables.js';
