import type { FileContext } from '../../../core/call/call-context.js';
import type { SourceId } from '../../../core/load/source.js';
import type { Slot } from '../../../core/read/slots.js';
import type { Bytes, Download, Upload } from '../../../ports/files-api.js';
import { fileById } from '../../files/file-by-id.js';
import type { Attached } from '../../files/file-fields.js';
import { haveSameContent } from '../../files/same-content.js';

/** A file of another tenant, or of a backup. */
export interface SourceFile {
  name: string;
  open: () => Promise<Download>;
  /** The very same file on this tenant, if it has it still. */
  here?: { id: number; isDeleted: boolean } | undefined;
}

/** What one row of a source has in one file field. */
export type FileValue = {
  entity: string;
  sourceId: SourceId;
  slot: Slot;
  files: SourceFile[];
  /** A list of files loses those that the source lacks. */
  isExact?: boolean;
};

export const tenantFile = (context: FileContext, { id, fileName }: Attached): SourceFile => ({
  name: fileName,
  open: async () => context.files.download(await fileById(context, id), 'original'),
});

async function reading<Result>(
  file: SourceFile,
  read: (download: Download) => Promise<Result>,
): Promise<Result> {
  const download = await file.open();
  return read(download).finally(() => download.close());
}

/** By content too, since a new version of a document usually keeps its name. */
export async function isSameFile(one: SourceFile, other: SourceFile): Promise<boolean> {
  if (one.name !== other.name) return false;
  return reading(one, (ours) => reading(other, (theirs) => haveSameContent(ours, theirs)));
}

/** An upload states its size first, and a download need not. */
async function sizeOf({ size, bytes }: Download): Promise<number> {
  if (size !== undefined) return size;
  let counted = 0;
  for await (const chunk of bytes) counted += chunk.length;
  return counted;
}

export async function uploadOf(file: SourceFile): Promise<Upload> {
  async function* read(): Bytes {
    const download = await file.open();
    try {
      yield* download.bytes;
    } finally {
      download.close();
    }
  }
  return { name: file.name, size: await reading(file, sizeOf), read };
}
