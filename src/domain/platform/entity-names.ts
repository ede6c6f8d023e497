// The platform keeps these things of its own as ordinary records.

export const BLOCKS = 'PageBlocks';
export const FORMS = 'Forms';
export const SETS = 'CustomFieldSets';
export const LINKS = 'CustomFieldSetFields';
export const AUTOMATIONS = 'AutomationWorkflow';
export const AUTOMATION_RUNS = 'AutomationWorkflowExecute';
export const AUTOMATION_RUN_DATA = 'AutomationWorkflowExecuteData';
export const WORKSPACES = 'Workspace';
export const MENU_ITEMS = 'NavigationMenu';

/** The schema lists it, but it has no rows, and a tenant answers a search of it with 400. */
export const isAbstractEntity = (entity: string): boolean => entity === 'BaseEntity';

const WHOLE =
  /^(Tasks|Users|Enums|Entities|Projects|StageWorkflows|TasksTypes|Docs|Pages|Files|TasksComments)$/;

/** The platform's own entities that are no tabular part, so that a read of one needs no schema. */
export const isKnownWhole = (entity: string): boolean =>
  WHOLE.test(entity) ||
  [BLOCKS, FORMS, SETS, LINKS, AUTOMATIONS, AUTOMATION_RUNS, AUTOMATION_RUN_DATA].includes(entity);
