import type { Links } from '../../../domain/ports/codecs.js';
import type { Evidence } from '../../../domain/ports/tenant-verifier.js';

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH';
  path: string;
  /** Reads are POSTs too, so the method does not tell. */
  writes: boolean;
  evidence: Evidence;
}

const data = '/api/core/data/{entity}';
const files = '/api/core/files';
const custom = '/api/core/custom-fields/{entity}';
const builder = '/api/core/builder';

export const ROUTES = {
  listEntities: { method: 'GET', path: '/api/core/schema', writes: false, evidence: 'documented' },
  describeEntity: {
    method: 'GET',
    path: '/api/core/schema/{entity}',
    writes: false,
    evidence: 'documented',
  },
  tabularParts: {
    method: 'GET',
    path: '/api/core/schema/{entity}/tabular-parts',
    writes: false,
    evidence: 'documented',
  },
  automationNodes: {
    method: 'GET',
    path: '/api/automation/nodes',
    writes: false,
    evidence: 'documented',
  },
  search: { method: 'POST', path: `${data}/search`, writes: false, evidence: 'documented' },
  // The flag keeps the read out of the user's viewing history.
  select: {
    method: 'POST',
    path: `${data}/select?markAsView=false`,
    writes: false,
    evidence: 'documented',
  },
  insert: { method: 'POST', path: `${data}/insert`, writes: true, evidence: 'documented' },
  update: { method: 'POST', path: `${data}/update/{id}`, writes: true, evidence: 'documented' },
  remove: { method: 'POST', path: `${data}/remove`, writes: true, evidence: 'documented' },
  restore: { method: 'POST', path: `${data}/restore`, writes: true, evidence: 'described' },
  copy: { method: 'POST', path: `${data}/copy/{id}`, writes: true, evidence: 'described' },
  reorder: {
    method: 'POST',
    path: '/api/core/data/custom-order/{entity}',
    writes: true,
    evidence: 'documented',
  },
  upload: { method: 'POST', path: `${files}/upload`, writes: true, evidence: 'documented' },
  download: { method: 'GET', path: `${files}/download/{id}`, writes: false, evidence: 'assumed' },
  downloadPreview: {
    method: 'GET',
    path: `${files}/preview/{id}`,
    writes: false,
    evidence: 'assumed',
  },
  downloadPdf: { method: 'GET', path: `${files}/pdf/{id}`, writes: false, evidence: 'assumed' },
  createEntity: {
    method: 'POST',
    path: `${builder}/create-entity`,
    writes: true,
    evidence: 'documented',
  },
  addFields: {
    method: 'POST',
    path: `${builder}/{entity}/add-fields`,
    writes: true,
    evidence: 'documented',
  },
  addEnumValues: {
    method: 'POST',
    path: '/api/core/data-bulk/Enums',
    writes: true,
    evidence: 'documented',
  },
  // Documented for the title field. That it takes a title and options too is assumed.
  updateEntity: {
    method: 'POST',
    path: `${builder}/{entity}/update`,
    writes: true,
    evidence: 'documented',
  },
  updateField: {
    method: 'POST',
    path: `${builder}/{entity}/update-field`,
    writes: true,
    evidence: 'assumed',
  },
  removeFields: {
    method: 'POST',
    path: `${builder}/{entity}/remove-fields`,
    writes: true,
    evidence: 'described',
  },
  resolveCustomFields: {
    method: 'POST',
    path: `${custom}/resolve`,
    writes: false,
    evidence: 'assumed',
  },
  addCustomFields: { method: 'POST', path: `${custom}/add`, writes: true, evidence: 'assumed' },
  restoreCustomField: {
    method: 'POST',
    path: `${custom}/restore`,
    writes: true,
    evidence: 'assumed',
  },
  // These four are on a Suppa 1.0 tenant.
  v1Entities: { method: 'GET', path: '/api/all_entities', writes: false, evidence: 'documented' },
  v1Props: { method: 'GET', path: '/api/entity_props/{id}', writes: false, evidence: 'documented' },
  v1Enums: { method: 'GET', path: '/api/custom_enums', writes: false, evidence: 'documented' },
  v1Rows: {
    method: 'POST',
    path: '/api/instances/search/{id}',
    writes: false,
    evidence: 'documented',
  },
  v1EnumValues: {
    method: 'GET',
    path: '/api/custom_enums/values/{id}',
    writes: false,
    evidence: 'documented',
  },
  signIn: {
    method: 'POST',
    path: '/api/auth/accounts/oauth2',
    writes: false,
    evidence: 'documented',
  },
  refresh: {
    method: 'POST',
    path: '/api/auth/accounts/refresh-token',
    writes: false,
    evidence: 'documented',
  },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

/** Keys of request bodies and queries, all assumed. */
export const ASSUMED_KEYS = {
  deletedScope: 'deletedScope',
  restoreConditions: 'conditions',
  copyFiles: 'copyFiles',
  copyRelations: 'copyRelations',

  fieldChanges: 'changes',
  fieldNames: 'names',
  contextField: 'contextField',
  contextValue: 'contextValue',
  setIds: 'setIds',
  recordId: 'recordId',
};

/** Names of entities, all assumed. */
export const ASSUMED_ENTITIES = {
  comments: '{entity}Comments',
};

/** Columns of CustomFieldSets and of its link rows, CustomFieldSetFields, all assumed. */
export const ASSUMED_COLUMNS = {
  setEntity: 'entity',
  setContextField: 'contextField',
  setContextValue: 'contextValue',
  linkSet: 'set',
  linkField: 'field',
  linkRequired: 'required',
};

/** The tables above as they hold on one tenant, after its profile. */
export interface Wire {
  routes: Record<RouteName, Route>;
  keys: typeof ASSUMED_KEYS;
  entities: typeof ASSUMED_ENTITIES;
  columns: typeof ASSUMED_COLUMNS;
  links?: Links | undefined;
  /** Where this tenant's profile is, or would be. */
  profilePath: string;
}

/** How to correct one guess, for the `next` of an error. */
export function howToOverride({ profilePath }: Wire, entry: string): string {
  return `Run \`suppa verify-tenant\`. To correct the guess, set ${entry} in the profile ${profilePath}.`;
}
