import { text } from 'node:stream/consumers';
import { idOf, isJsonObject } from '../../../../domain/base/json.js';
import { onPage, topLevelOf } from '../../../../domain/operations/docs/page-content.js';
import { BLOCKS } from '../../../../domain/platform/entity-names.js';
import { where } from '../../../../domain/platform/filters.js';
import { withTieBreak } from '../../../../domain/platform/order.js';
import { arrangedOrder, selectionBody } from '../query-body.js';
import { wireRows } from '../replies.js';
import type { Check } from './check.js';
import { need, verify } from './findings.js';
import type { Probe } from './probe.js';
import { SCRATCH } from './scratch.js';

const ODD_NAME = 'Звіт "100%25".txt';

async function somePage(probe: Probe): Promise<number> {
  const [block] = await probe.rows(BLOCKS, { fields: { page: { id: true } } }, 1);
  return need(idOf(block?.page), 'This token sees no block on a page.');
}

export const PAGE_CHECKS: Check[] = [
  {
    name: 'page-tree',
    belief:
      'Top-level blocks can be read in their arranged order, each with its type, properties and children.',
    evidence: 'documented',
    affects: ['read_page', 'get_blocks', 'write_page', 'insert_block', 'reorder_blocks'],
    async run(probe) {
      const query = topLevelOf(await somePage(probe));
      const [block] = await probe.rows(BLOCKS, query);
      verify(
        isJsonObject(block?.properties) && Array.isArray(block.children),
        'A block lacks its properties or its children.',
      );
    },
  },
  {
    name: 'page-in-parts',
    belief:
      'search gives the blocks in the same order. It is used only where a tenant cuts a select short.',
    evidence: 'assumed',
    affects: ['read_page', 'get_blocks', 'write_page'],
    async run(probe) {
      const pageId = await somePage(probe);
      const query = topLevelOf(pageId);
      const second = need(
        (await probe.rows(BLOCKS, query))[1],
        'The first page has just one block.',
      );
      const body = {
        ...selectionBody(query, probe.channel.wire),
        fields: { id: true, ...query.fields },
        orderBy: [arrangedOrder(onPage(pageId)), ...withTieBreak()],
        limit: 1,
        offset: 1,
      };
      const [row] = await probe.channel.send({
        route: 'search',
        params: { entity: BLOCKS },
        body,
        reply: wireRows,
      });
      verify(row?.id === second.id, 'Offset 1 did not give the second block.');
    },
  },
  {
    name: 'custom-order',
    belief:
      'New rows come last, moved rows land in reverse, and an anchor is named from its own side.',
    evidence: 'documented',
    affects: ['write_page', 'insert_block', 'reorder_blocks'],
    writes: true,
    async run(probe) {
      const scratch = await probe.scratch();
      const within = { field: 'other', id: await scratch.row() };
      const row = (): Promise<number> => scratch.row({ other: { id: within.id } });
      const [a, b, c, d] = [await row(), await row(), await row(), await row()];
      await probe.api.records.move(SCRATCH, [d, c], { before: a }, within);
      await probe.api.records.move(SCRATCH, [b], { after: d }, within);
      const rows = await probe.rows(
        SCRATCH,
        { filters: [where('other.id', '=', within.id)], arranged: within },
        4,
      );
      const [seen, wanted] = [rows.map(({ id }) => id).join(), [d, b, c, a].join()];
      verify(seen === wanted, `The rows stand as ${seen}, not as ${wanted}.`);
    },
  },
  {
    name: 'upload',
    belief:
      'An upload attaches the file, and keeps Cyrillic, quotes and percent signs in its name.',
    evidence: 'documented',
    affects: ['attach_file', 'attach_file_to_record'],
    writes: true,
    async run(probe) {
      const { fileName } = await (await probe.scratch()).file(ODD_NAME, 'Scratch');
      verify(fileName === ODD_NAME, `${ODD_NAME} was stored as ${fileName}.`);
    },
  },
  {
    name: 'download',
    belief: 'A download gives the bytes that were uploaded.',
    evidence: 'assumed',
    affects: ['download_file', 'download_files_zip', 'read_file', 'create_backup'],
    writes: true,
    async run(probe) {
      const file = await (await probe.scratch()).file('scratch.txt', 'Чернетка');
      const { bytes } = await probe.api.files.download(file, 'original');
      verify((await text(bytes)) === 'Чернетка', 'Other bytes came back.');
    },
  },
];
