import { text } from 'node:stream/consumers';
import { BLOCKS } from '../../../../domain/docs/blocks.js';
import { onPage } from '../../../../domain/docs/page-content.js';
import { idOf, isJsonObject } from '../../../../domain/json.js';
import { where } from '../../../../domain/query/filters.js';
import type { Check } from './check.js';
import { need, verify } from './findings.js';
import { SCRATCH } from './scratch.js';

const ODD_NAME = 'Звіт "100%25".txt';

export const PAGE_CHECKS: Check[] = [
  {
    name: 'page-tree',
    belief:
      'Top-level blocks can be read in their arranged order, each with its type, properties and children.',
    evidence: 'documented',
    affects: ['read_page', 'get_blocks', 'write_page', 'insert_block', 'reorder_blocks'],
    async run(probe) {
      const [any] = await probe.rows(BLOCKS, { fields: { page: { id: true } } }, 1);
      const pageId = need(idOf(any?.page), 'This token sees no block on a page.');
      const [block] = await probe.rows(BLOCKS, {
        filters: [where('page.id', '=', pageId), where('parent', '=', null)],
        arranged: onPage(pageId),
        fields: { type: true, properties: true, children: '#expand_tree(10)' },
      });
      verify(
        isJsonObject(block?.properties) && Array.isArray(block.children),
        'A block lacks its properties or its children.',
      );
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
    affects: ['download_file', 'download_files_zip'],
    writes: true,
    async run(probe) {
      const file = await (await probe.scratch()).file('scratch.txt', 'Чернетка');
      const { bytes } = await probe.api.files.download(file, 'original');
      verify((await text(bytes)) === 'Чернетка', 'Other bytes came back.');
    },
  },
];
