import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pdf } from '../support/documents.js';
import { withRig } from './rig.js';

const rowOn = (page, row) =>
  [`Item ${page}-${row} of the estimate`, row, `${row * 125},50`, 'Delivered on time'].map(
    (text, at) => [[40, 260, 330, 420][at], 800 - row * 15, text],
  );
const range = (length) => Array.from({ length }, (_item, at) => at + 1);

export const measure = () =>
  withRig(['--latency', '80', '--rows', '200'], async ({ folder, suppa }) => {
    const path = join(folder, 'long.pdf');
    writeFileSync(
      path,
      pdf(range(100).map((page) => range(50).flatMap((row) => rowOn(page, row)))),
    );
    const read = await suppa(
      'read-file',
      '--file-path',
      path,
      '--find',
      'Item 100-50',
      '--format',
      'json',
    );
    if (!JSON.stringify(read.value).includes('6250,50'))
      throw new Error('The last row was not read.');
    const figures = [
      { figure: 'Seconds, reading a PDF of 100 pages', value: read.seconds, atMost: 2 },
      { figure: '  peak MB', value: read.peakMb, atMost: 200 },
    ];
    for (const name of ['invoice.docx', 'act.xlsx']) {
      const to = [
        '--entity-name',
        'Deals',
        '--record-ids',
        range(200).join(),
        '--output-path',
        folder,
      ];
      const { value, seconds } = await suppa(
        'fill-template',
        '--template',
        `examples/templates/${name}`,
        ...to,
      );
      if (value.documents !== 200) throw new Error('Some documents are missing.');
      figures.push({ figure: `Seconds, 200 copies of ${name}`, value: seconds, atMost: 10 });
    }
    return figures;
  });
