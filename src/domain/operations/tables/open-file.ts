import { invalidArgument, type SuppaError } from '../../base/errors.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { Upload } from '../../ports/files-api.js';
import type { TableFormat, TableSource } from '../../ports/tables.js';
import { bytesOf, bytesUpTo } from '../files/count-bytes.js';
import { fileById } from '../files/file-by-id.js';
import {
  givenFile,
  givesFile,
  heldFile,
  nameAndSize,
  type GivenFile,
} from '../files/given-file.js';
import { formatOf } from './file-formats.js';

const LARGEST_MB: Record<TableFormat, number> = { csv: 50, jsonl: 50, json: 20, workbook: 10 };

export interface FileArguments extends GivenFile {
  file_path?: string | undefined;
  file_id?: number | undefined;
  delimiter?: string | undefined;
  encoding?: string | undefined;
}

export type OpenedFile = TableSource & { path?: string; shown?: string };

const formatOfText = (text = ''): TableFormat => (/^\s*[[{]\s*["{\]]/.test(text) ? 'json' : 'csv');

/** What comes down a pipe has no name to tell its format. PowerShell's zero bytes and marks are skipped. */
async function formatOfPiped(file: Upload): Promise<TableFormat> {
  for await (const bytes of file.read()) {
    const start = String.fromCharCode(...bytes.subarray(0, 200));
    const isWorkbook = ['PK\x03\x04', '\xD0\xCF\x11\xE0'].some((mark) => start.startsWith(mark));
    return isWorkbook
      ? 'workbook'
      : formatOfText(start.replace(/^[\xEF\xBB\xBF\xFE\xFF]+/, '').replaceAll('\0', ''));
  }
  return 'csv';
}

function givenSource({ delimiter, encoding, ...given }: FileArguments): OpenedFile {
  const { file_name: name, content } = given;
  const isText = content !== undefined;
  const file = givenFile(
    { ...given, file_name: name ?? (isText ? 'content' : undefined) },
    'Import its rows in several calls, each with the header, or use the suppa command.',
  );
  return {
    format: name === undefined ? formatOfText(content) : formatOf(file.name),
    file,
    shown: nameAndSize(file),
    delimiter,
    // Text has been decoded already, whatever its file was in.
    encoding: isText ? undefined : encoding,
  };
}

const tooLarge = (name: string, format: TableFormat): SuppaError =>
  invalidArgument(
    `${name} is over the limit of ${LARGEST_MB[format]} MB for its format.`,
    `Split it. CSV may have ${LARGEST_MB.csv} MB.`,
  );

async function attachedSource(context: FileContext, id: number): Promise<OpenedFile> {
  const attached = await fileById(context, id);
  const [name, format] = [attached.fileName, formatOf(attached.fileName)];
  const download = await context.files.download(attached, 'original');
  const bytes = await bytesUpTo(download.bytes, LARGEST_MB[format] * 1e6).finally(() =>
    download.close(),
  );
  if (!bytes) throw tooLarge(name, format);
  const file = heldFile(name, bytes);
  return { format, file, shown: nameAndSize(file) };
}

export async function openFile(context: FileContext, args: FileArguments): Promise<OpenedFile> {
  const [{ disk }, { file_path, file_id, content, delimiter, encoding }] = [context, args];
  if (
    [file_path !== undefined, file_id !== undefined, givesFile(args)].filter(Boolean).length !== 1
  )
    throw invalidArgument(
      'The call does not give exactly one source of rows.',
      disk.isAbsent
        ? 'Give content, content_base64 or file_id.'
        : 'Give file_path, content or file_id.',
    );
  if (file_id !== undefined)
    return { ...(await attachedSource(context, file_id)), delimiter, encoding };
  if (file_path === undefined) {
    // Bare text for a local server passes no HTTP request, and may be as long as any argument.
    if (disk.isAbsent || content === undefined || givesFile({ ...args, content: undefined }))
      return givenSource(args);
    const file = { name: 'content', size: content.length, read: () => bytesOf(content) };
    return { format: formatOfText(content), file, delimiter };
  }
  const file = await disk.open(file_path);
  const format = file.path === '-' ? await formatOfPiped(file) : formatOf(file.name);
  if (file.size <= LARGEST_MB[format] * 1e6)
    return { format, file, path: file.path, delimiter, encoding };
  throw tooLarge(file.name, format);
}
