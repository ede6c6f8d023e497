import { zipSync } from 'fflate';
import mime from 'mime';
import { invalidArgument } from '../../../base/errors.js';
import type { JsonObject } from '../../../base/json.js';
import type { FileContext } from '../../../core/call/call-context.js';
import type { NamedBytes } from '../../../ports/documents.js';
import { assertNoPath } from '../../files/assert-no-path.js';
import { deliverFile } from '../../files/deliver-file.js';
import { heldFile } from '../../files/given-file.js';
import { extensionOf } from '../../tables/file-formats.js';
import { fillDocuments, type TemplateRequest } from './fill-documents.js';

const zipOf = (documents: NamedBytes[]): NamedBytes => ({
  name: 'documents.zip',
  bytes: zipSync(
    Object.fromEntries(documents.map(({ name, bytes }) => [name.replace(/[\\/]/g, '_'), bytes])),
    { level: 0 },
  ),
});

export async function saveDocuments(
  context: FileContext,
  { output_path: path, ...request }: TemplateRequest & { output_path?: string | undefined },
): Promise<JsonObject> {
  assertNoPath(context, { output_path: path }, 'The file then comes in the answer.');
  const { documents, empty } = await fillDocuments(context, request);
  const [ending, own] = [
    /\.(zip|docx|xlsx|pdf)"?$/i.exec(path ?? '')?.[1]?.toLowerCase(),
    extensionOf(documents[0]?.name ?? ''),
  ];
  const isZipped = ending === 'zip' || (context.disk.isAbsent === true && documents.length > 1);
  if (ending !== undefined && !isZipped && (ending !== own || documents.length > 1))
    throw invalidArgument(
      `output_path names one .${ending} file, and the call makes ${documents.length} .${own ?? ''}.`,
      'Give a folder or a .zip, and file_name such as {code}.',
    );
  const to = path === undefined || ending !== undefined ? path : `${path.replace(/^"|"$/g, '')}/`;
  const saved = [];
  for (const { name, bytes } of isZipped ? [zipOf(documents)] : documents) {
    const delivery = {
      bytes: heldFile(name, bytes).read(),
      mimeType: mime.getType(name) ?? undefined,
      ifTooLarge: 'Give fewer records, or use attach_filled_template.',
    };
    saved.push((await deliverFile(context, { path: to, name }, delivery)).path);
  }
  return { documents: documents.length, empty, paths: saved };
}
