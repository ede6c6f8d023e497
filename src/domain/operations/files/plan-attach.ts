import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import type { FileContext, ReadContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { getRow } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { isToMany } from '../../platform/field-kinds.js';
import type { Upload } from '../../ports/files-api.js';
import type { Row } from '../../ports/records-api.js';
import { countBytes } from './count-bytes.js';
import { attachedIn, FILE_NAME, fileField, type Attached } from './file-fields.js';
import { filesToAttach, type AttachmentArguments } from './files-to-attach.js';

interface Holder {
  entity: string;
  id: number;
  field: string | undefined;
}

type Uploaded = Attached & { size: number; field: string };

/** Each file's share of one progress figure. */
function reporting(files: Upload[], { progress }: ReadContext): Upload[] {
  const sizeOf = (some: Upload[]): number => some.reduce((sum, { size }) => sum + size, 0);
  return files.map((file, at) => {
    const [before, total] = [sizeOf(files.slice(0, at)), sizeOf(files)];
    const report = (count: number): void =>
      progress({ done: before + count, total, message: `Uploading ${file.name}` });
    return { ...file, read: () => countBytes(file.read(), report) };
  });
}

export async function planAttach(
  context: FileContext,
  given: Holder & AttachmentArguments,
): Promise<Plan<Uploaded | Uploaded[]>> {
  return planUploads(context, given, await filesToAttach(context, given));
}

/** `shown` is how a preview names each file. */
export async function planUploads(
  context: FileContext,
  { entity, id, ...given }: Holder,
  files: (Upload & { shown: string })[],
): Promise<Plan<Uploaded | Uploaded[]>> {
  const [schema, field] = [
    await context.schemas.of(entity),
    await fileField(context, entity, given.field),
  ];
  const readRecord = (): Promise<Row> =>
    getRow(context, entity, id, {
      defaults: { ...titleProjection(schema), [field.name]: FILE_NAME },
    });
  await context.claim(entity, [id]);
  const record = await readRecord();
  const present = attachedIn(record[field.name]);
  if (!isToMany(field) && present.length + files.length > 1) {
    throw new SuppaError(
      'conflict',
      `${field.name} holds one file${present[0] ? `, and has ${quote(present[0].fileName)}` : ''}.`,
      'Attach one file, after clearing the field with update_record.',
    );
  }

  /** The reply to an upload is not documented, so the new file is looked for on the record. */
  async function findNew({ name, size }: Upload, known: Attached[]): Promise<Uploaded> {
    const fresh = attachedIn((await readRecord())[field.name]).filter(
      (file) => !known.some((one) => one.id === file.id),
    );
    const file = fresh.find(({ fileName }) => fileName === name) ?? fresh[0];
    if (!file) {
      throw new SuppaError(
        'unconfirmed',
        `The tenant took ${quote(name)}, but ${field.name} does not show it.`,
        'Check with list_record_files.',
      );
    }
    if (file.fileName !== name)
      context.note(
        forAgent('interpreted', `The tenant stored ${quote(name)} as ${quote(file.fileName)}.`),
      );
    return { ...file, size, field: field.name };
  }

  return {
    target: { entity, id, title: titleOf(record, schema, context.language) },
    async *steps() {
      const done: Uploaded[] = [];
      const slot = { entity, entityId: schema.id, id, field: field.name };
      for (const [at, file] of reporting(files, context).entries()) {
        const shown = files[at]?.shown ?? file.name;
        yield { kind: 'upload', ...slot, file, shown, before: { [field.name]: present } };
        if (!context.isRehearsal) done.push(await findNew(file, [...present, ...done]));
      }
      return done.length === 1 && done[0] ? done[0] : done;
    },
  };
}
