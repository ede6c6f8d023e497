import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { flag, localPath, overwrite, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { VARIANTS, type Variant } from '../../ports/files-api.js';
import { assertNoPath } from './assert-no-path.js';
import { countBytes } from './count-bytes.js';
import { deliverFile, LARGEST_EMBEDDED_KB, type Delivered } from './deliver-file.js';
import { fileById } from './file-by-id.js';
import type { Attached } from './file-fields.js';
import { inlineFile, type Inlined } from './inline-file.js';

function nameOf(fileName: string, variant: Variant, mimeType = ''): string {
  const stem = fileName.replace(/(?<=.)\.[^.]*$/, '');
  const extension = /^image\/(\w+)/.exec(mimeType)?.[1] ?? 'png';
  return { original: fileName, preview: `${stem}.preview.${extension}`, pdf: `${stem}.pdf` }[
    variant
  ];
}

export const downloadFile = defineOperation({
  name: 'download_file',
  summary: 'Save an attachment on this machine, and answer with its path.',
  whenShared: {
    summary: `Return an attachment of up to ${LARGEST_EMBEDDED_KB} KB, as an embedded resource.`,
    changesMachine: false,
  },
  toolset: 'files',
  effect: 'read',
  changesMachine: true,
  example: { file_id: 2 },
  input: {
    file_id: recordId,
    output_path: localPath.optional().describe('A file or a folder; Downloads by default'),
    variant: z.enum(VARIANTS).default('original'),
    inline: flag('Return a small text or image instead of saving it').meta({
      sharedDescription: 'Return a small text or image for you to read instead',
    }),
    overwrite,
  },
  async run(args, context): Promise<Attached & Partial<Delivered & Inlined>> {
    const { file_id: id, output_path: path, variant } = args;
    assertNoPath(context, { output_path: path }, 'The file then comes in the answer.');
    if (args.inline && path !== undefined)
      throw invalidArgument('inline saves nothing, yet output_path is given.', 'Give one of them.');
    const file = await fileById(context, id);
    const { fileName } = file;
    const download = await context.files.download(file, variant);
    try {
      if (args.inline) return { id, fileName, ...(await inlineFile(context, fileName, download)) };
      const bytes = countBytes(download.bytes, (done) =>
        context.progress({ done, total: download.size, message: `Downloading ${fileName}` }),
      );
      const name = nameOf(fileName, variant, download.mimeType);
      const delivered = await deliverFile(
        context,
        { path, name, overwrite: args.overwrite },
        {
          bytes,
          size: download.size,
          mimeType: download.mimeType,
          ifTooLarge: 'Download it in Suppa itself, or with the suppa command.',
        },
      );
      return { id, fileName, ...delivered };
    } finally {
      download.close();
    }
  },
});
