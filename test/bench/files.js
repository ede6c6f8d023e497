import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withRig } from './rig.js';

const MEGABYTES = 500;

export const measure = () =>
  withRig([], async ({ folder, suppa }) => {
    const path = join(folder, 'big.bin');
    await writeFile(path, Array(MEGABYTES).fill(randomBytes(2 ** 20)));
    const upload = await suppa('attach-file', '--task-id', '1', '--file-path', path);
    const id = String(upload.value.id);
    const download = await suppa('download-file', '--file-id', id, '--output-path', folder);
    const zip = await suppa('download-files-zip', '--file-ids', id, '--output-path', folder);
    return Object.entries({ upload, download, zip }).map(([name, { peakMb }]) => ({
      figure: `Peak MB, ${name} of ${MEGABYTES} MB`,
      value: peakMb,
      atMost: 150,
    }));
  });
