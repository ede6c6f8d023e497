import { invalidArgument } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';
import type { FileContext } from '../../core/call/call-context.js';
import { DOCUMENT_LIMITS, type NamedBytes } from '../../ports/documents.js';
import type { Bytes } from '../../ports/files-api.js';
import { assertNoPath } from '../files/assert-no-path.js';
import { bytesUpTo } from '../files/count-bytes.js';
import { fileById } from '../files/file-by-id.js';

export type FileChoice = { file_id?: number | undefined; file_path?: string | undefined };

export interface DocumentSource {
  name: string;
  /** It differs for another caller, and once the file has changed. */
  version: string;
  load: () => Promise<NamedBytes>;
}

async function loaded(name: string, content: Bytes): Promise<NamedBytes> {
  const { fileMegabytes } = DOCUMENT_LIMITS;
  const bytes = await bytesUpTo(content, fileMegabytes * 1e6);
  if (bytes) return { name, bytes };
  throw invalidArgument(
    `${quote(name)} is over the limit of ${fileMegabytes} MB.`,
    'Split it, or save a smaller copy.',
  );
}

async function attachedSource(context: FileContext, id: number): Promise<DocumentSource> {
  const [file, { key }] = await Promise.all([fileById(context, id), context.identify()]);
  return {
    name: file.fileName,
    version: JSON.stringify([context.tenant.origin, key, file]),
    async load() {
      const download = await context.files.download(file, 'original');
      return loaded(file.fileName, download.bytes).finally(() => download.close());
    },
  };
}

export async function documentSource(
  context: FileContext,
  { file_id: id, file_path: path }: FileChoice,
): Promise<DocumentSource> {
  assertNoPath(context, { file_path: path }, "Give an attachment's id.");
  if (id !== undefined && path === undefined) return attachedSource(context, id);
  if (path === undefined || id !== undefined)
    throw invalidArgument(
      'The call does not name exactly one file.',
      `Give file_id${context.disk.isAbsent ? '' : ' or file_path'}. fetch and search name attachments with their ids.`,
    );
  const file = await context.disk.open(path);
  const version = JSON.stringify([file.path, file.size, file.savedAt ?? crypto.randomUUID()]);
  return { name: file.name, version, load: () => loaded(file.name, file.read()) };
}
