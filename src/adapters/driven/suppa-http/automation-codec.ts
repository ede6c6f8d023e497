import { objectsIn, textAt, valueAt } from '../../../domain/base/json.js';
import { textsOf } from '../../../domain/core/read/titles.js';
import {
  AUTOMATION_RUN_DATA,
  AUTOMATION_RUNS,
  AUTOMATIONS,
} from '../../../domain/platform/entity-names.js';
import { anyOf, where } from '../../../domain/platform/filters.js';
import type { Projection } from '../../../domain/platform/projection.js';
import type {
  Automation,
  AutomationCodec,
  AutomationSummary,
  RunDetails,
} from '../../../domain/ports/automations.js';
import type { Row } from '../../../domain/ports/records-api.js';
import { decodeGraph, encodeGraph, type GraphColumns } from './graph-columns.js';

const columns = (names: string): Projection =>
  Object.fromEntries(names.split(' ').map((name) => [name, true]));

const SUMMARY = columns('name description isActive updatedAt publishedAt');
const GRAPHS = columns(
  'hasUnpublishedChanges nodes connections settings activeNodes activeConnections activeSettings',
);
const RUN = columns(
  'status mode startedAt finishedAt waitTill retryCount test triggerEvent triggerEntityName error createdAt',
);

function summaryOf(row: Row): AutomationSummary {
  return {
    id: row.id,
    name: textsOf(row.name)[0] ?? '',
    description: textAt(row.description) ?? null,
    active: row.isActive === true,
    updatedAt: textAt(row.updatedAt) ?? null,
    publishedAt: textAt(row.publishedAt) ?? null,
  };
}

const draftColumns = ({ nodes, connections, settings }: Row): GraphColumns => ({
  nodes,
  connections,
  settings,
});

function automationOf(row: Row): Automation {
  return {
    summary: summaryOf(row),
    draft: decodeGraph(draftColumns(row)),
    published: decodeGraph({
      nodes: row.activeNodes,
      connections: row.activeConnections,
      settings: row.activeSettings,
    }),
    stored: row,
  };
}

function runOf({ workflow, ...run }: Row): Row {
  return { ...run, automation: workflow };
}

function detailsOf(row: Row): RunDetails {
  return {
    steps: objectsIn(row.runData).map(({ data, ...step }) => ({ ...step, output: data })),
    triggerPayload: valueAt(row.executionState, 'triggerPayload') ?? null,
    isWithheld: !('runData' in row),
  };
}

export const automationCodec: AutomationCodec = {
  summaries: (active) => ({
    entity: AUTOMATIONS,
    // Not being active may be stored as null.
    filters:
      active === undefined
        ? []
        : [
            active
              ? where('isActive', '=', true)
              : anyOf(where('isActive', '=', false), where('isActive', 'is null')),
          ],
    fields: SUMMARY,
    decode: summaryOf,
  }),

  automations: () => ({
    entity: AUTOMATIONS,
    filters: [],
    fields: { ...SUMMARY, ...GRAPHS },
    order: [{ field: 'updatedAt', order: 'desc' }],
    decode: automationOf,
  }),

  runs: (of) => ({
    entity: AUTOMATION_RUNS,
    filters: [
      ...(of ? [where('workflow.id', '=', of.automationId)] : []),
      ...(of?.statuses ? [where('status', 'in', of.statuses)] : []),
    ],
    fields: { ...RUN, ...(!of && { workflow: { id: true, name: true } }) },
    order: [{ field: 'startedAt', order: 'desc' }],
    decode: runOf,
  }),

  runDetails: (runId) => ({
    entity: AUTOMATION_RUN_DATA,
    filters: [where('execution.id', '=', runId)],
    fields: columns('runData executionState'),
    decode: detailsOf,
  }),

  row({ name, description, active, draft }, old) {
    const graph = draft ? encodeGraph(draft, old && draftColumns(old.stored)) : {};
    return {
      name,
      description,
      isActive: old ? active : false,
      ...graph,
      ...(Object.keys(graph).length > 0 && { hasUnpublishedChanges: true }),
    };
  },

  publishedRow: ({ stored }, time) => ({
    activeNodes: stored.nodes ?? null,
    activeConnections: stored.connections ?? null,
    activeSettings: stored.settings ?? null,
    isActive: true,
    hasUnpublishedChanges: false,
    publishedAt: time,
  }),
};
