import { invalidArgument } from '../../base/errors.js';
import { localPaths } from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Upload } from '../../ports/files-api.js';
import { assertNoPath } from './assert-no-path.js';
import { givenFile, givenFileInput, givesFile, nameAndSize } from './given-file.js';

export const attachmentInput = {
  file_path: localPaths.optional().meta({ requiredWhereListed: true }),
  ...givenFileInput,
  file_name: givenFileInput.file_name.meta({
    requiredWhereListed: true,
    description: 'With its ending, such as report.pdf',
  }),
};

export type AttachmentArguments = Arguments<typeof attachmentInput>;

/** The files at the paths, or the one in the call. `shown` is how a preview names each. */
export async function filesToAttach(
  context: FileContext,
  { file_path: paths, ...given }: AttachmentArguments,
): Promise<(Upload & { shown: string })[]> {
  const { disk } = context;
  assertNoPath(context, { file_path: paths }, 'Give file_name, with content or content_base64.');
  if (paths === undefined) {
    if (!disk.isAbsent && !givesFile(given))
      throw invalidArgument('file_path is required.', 'Give file_path and call again.');
    const file = givenFile(given, 'Attach it in Suppa itself, or with the suppa command.');
    return [{ ...file, shown: nameAndSize(file) }];
  }
  if (givesFile(given))
    throw invalidArgument(
      'file_path is given beside the name, size or content of a file.',
      'Give file_path alone, or file_name with its content.',
    );
  const files = await Promise.all(paths.map((path) => disk.open(path)));
  return files.map((file) => ({ ...file, shown: file.path }));
}
