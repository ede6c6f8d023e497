import {
  AUTOMATION_RUN_DATA,
  AUTOMATION_RUNS,
  AUTOMATIONS,
  MENU_ITEMS,
  WORKSPACES,
} from '../../../../domain/platform/entity-names.js';
import type { Listing } from '../../../../domain/ports/listing.js';
import { automationCodec } from '../automation-codec.js';
import { readNodeCatalogue } from '../node-catalogue.js';
import type { Check } from './check.js';
import { need, verify } from './findings.js';
import type { Probe } from './probe.js';

async function some<Item>(
  probe: Probe,
  { entity, filters, fields, decode }: Listing<Item>,
): Promise<Item[]> {
  return (await probe.rows(entity, { filters, fields }, 20)).map(decode);
}

export const AUTOMATION_CHECKS: Check[] = [
  {
    name: 'automation-graph',
    belief: `${AUTOMATIONS} keeps a draft and a published graph, each as nodes and connections.`,
    evidence: 'documented',
    affects: ['get_automation', 'create_automation', 'update_automation', 'publish_automation'],
    async run(probe) {
      const automations = await some(probe, automationCodec.automations());
      need(automations[0], 'The tenant has no automation.');
      verify(
        automations.every(({ draft, published }) => draft && published),
        'A graph has another shape.',
      );
    },
  },
  {
    name: 'automation-runs',
    belief: `A run is a row of ${AUTOMATION_RUNS}, with its steps in ${AUTOMATION_RUN_DATA}.`,
    evidence: 'documented',
    affects: ['list_automation_runs', 'get_automation_run'],
    async run(probe) {
      const run = need((await some(probe, automationCodec.runs()))[0], 'No automation has run.');
      const [details] = await some(probe, automationCodec.runDetails(run.id));
      const { steps } = need(details, 'The first run has no steps.');
      verify(
        steps.every(({ nodeId }) => nodeId != null),
        'A step names no node.',
      );
    },
  },
  {
    name: 'node-catalogue',
    belief: 'The catalogue of node types has a trigger. Older tenants have no catalogue.',
    evidence: 'documented',
    affects: ['list_automation_node_types', 'get_automation_node_schema'],
    async run({ channel }) {
      const types = need(
        await readNodeCatalogue(channel),
        'This tenant has none, so types are learnt from its graphs.',
      );
      verify(
        types.some(({ trigger }) => trigger),
        'It lists no trigger.',
      );
    },
  },
  {
    name: 'navigation',
    belief: `${WORKSPACES} and ${MENU_ITEMS} have the fields that the vendor's server writes.`,
    evidence: 'documented',
    affects: ['create_workspace', 'add_menu_item'],
    async run(probe) {
      await probe.rows(WORKSPACES, {
        fields: { name: true, alias: true, defaultRout: true, sidebarForm: true, filterForm: true },
      });
      await probe.rows(MENU_ITEMS, {
        fields: {
          name: true,
          href: true,
          icon: true,
          order: true,
          type: true,
          isActive: true,
          form: true,
          parent: true,
        },
      });
    },
  },
];
