/**
 * How well a fact about the platform is known. `documented`: in the vendor's published notes.
 * `described`: its behaviour is known, but not the whole request. `assumed`: our guess.
 */
export type Evidence = 'documented' | 'described' | 'assumed';

export interface Route {
  method: 'GET' | 'POST';
  path: string;
  /** Reads are POSTs too, so the method does not tell. */
  writes: boolean;
  evidence: Evidence;
}

const data = '/api/core/data/{entity}';

export const ROUTES = {
  listEntities: { method: 'GET', path: '/api/core/schema', writes: false, evidence: 'documented' },
  describeEntity: {
    method: 'GET',
    path: '/api/core/schema/{entity}',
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
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

/** Keys of request bodies, all assumed. */
export const ASSUMED_KEYS = {
  deletedScope: 'deletedScope',
  restoreConditions: 'conditions',
  copyFiles: 'copyFiles',
  copyRelations: 'copyRelations',
};

/** Names of entities, all assumed. */
export const ASSUMED_ENTITIES = {
  comments: '{entity}Comments',
};
