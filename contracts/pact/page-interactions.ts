import { expect } from '@jest/globals';
import { MatchersV3 } from '@pact-foundation/pact';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { SCRATCH } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { ID } from './spec-parts.js';
import { SCRATCH_FILE, SCRATCH_READY, SIBLING_ROWS } from './states.js';

const { fromProviderState } = MatchersV3;

const download = ([variant, verb]) => ({
  exchanges: [
    {
      description: `downloading a file's ${variant}`,
      state: SCRATCH_FILE,
      request: {
        method: 'GET',
        path: fromProviderState(`/api/core/files/${verb}/\${id}`, `/api/core/files/${verb}/${ID}`),
      },
    },
  ],
  drive: async ({ api }) =>
    expect(
      await text((await api.files.download({ id: ID, fileName: 'a.txt' }, variant)).bytes),
    ).toBe(''),
});

export const PAGE_SPECS = [
  {
    exchanges: [
      {
        description: 'moving a row',
        state: SIBLING_ROWS,
        request: {
          method: 'POST',
          path: `/api/core/data/custom-order/${SCRATCH}`,
          body: {
            instanceIds: [fromProviderState('${id}', ID)],
            afterInstanceId: fromProviderState('${anchor}', ID + 1),
            contextFieldName: 'other',
            contextValue: fromProviderState('${within}', ID + 2),
            updates: {},
          },
        },
      },
    ],
    drive: ({ api }) =>
      expect(
        api.records.move(SCRATCH, [ID], { before: ID + 1 }, { field: 'other', id: ID + 2 }),
      ).resolves.toBeUndefined(),
  },
  {
    exchanges: [
      {
        description: 'uploading a file',
        state: SCRATCH_READY,
        request: { method: 'POST', path: '/api/core/files/upload' },
      },
    ],
    drive({ api }) {
      const file = { name: 'a.txt', size: 1, read: () => Readable.from([Buffer.from('a')]) };
      return expect(
        api.files.upload({ entity: SCRATCH, entityId: 1, id: ID, field: 'files' }, file),
      ).resolves.toBeUndefined();
    },
  },
  ...Object.entries({ original: 'download', preview: 'preview', pdf: 'pdf' }).map(download),
];
