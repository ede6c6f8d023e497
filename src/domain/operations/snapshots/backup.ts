import { SuppaError } from '../../base/errors.js';
import type { CallContext } from '../../core/call/call-context.js';
import type { EntityLists } from '../../core/policy/entity-lists.js';
import { currentUser } from '../../core/read/current-user.js';
import { where } from '../../platform/filters.js';
import type { BackupFolder, Checksum } from '../../ports/backups.js';
import type { Download } from '../../ports/files-api.js';
import type { Row } from '../../ports/records-api.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import {
  damaged,
  fieldsShape,
  orderShape,
  parsedPart,
  PARTS,
  savedFileShape,
  textOfPart,
  type Manifest,
  type SavedAttachment,
  type SavedFields,
} from './backup-format.js';
import { BackupReader } from './backup-reader.js';
import { itemsOf } from './json-lines.js';
import { notInBackup, savedSchemas } from './saved-fields.js';
import { SavedTable } from './saved-table.js';
import type { EntityShape, Snapshot } from './snapshot.js';
import { visibleBackup, type VisibleBackup } from './visible-backup.js';

export type StoredBackup = { folder: BackupFolder; manifest: Manifest };

async function assertIntact(
  folder: BackupFolder,
  part: string,
  expected: Checksum | undefined,
): Promise<void> {
  const found = await folder.checksumOf(part);
  if (!found || !expected) throw damaged(folder, `${part} is missing`);
  if (found.bytes < expected.bytes) throw damaged(folder, `${part} is cut short`);
  if (found.sha256 !== expected.sha256)
    throw damaged(folder, `${part} does not match its checksum`);
}

/** By id. */
export async function attachmentsOf({
  folder,
  manifest,
}: StoredBackup): Promise<Map<number, SavedAttachment>> {
  await assertIntact(folder, PARTS.files, manifest.parts[PARTS.files]);
  const files = await itemsOf(folder, PARTS.files, savedFileShape);
  return new Map(files.map((file) => [file.id, file]));
}

/** A backup, opened for reading under today's policy. Each part is checked before it is first read. */
export class Backup implements Snapshot {
  readonly everyRow = 'all';
  readonly context: CallContext;
  readonly shapes: EntityShape[];
  readonly lists: EntityLists;
  private readonly reader: BackupReader;
  private readonly checks = new Map<string, Promise<void>>();
  private orders: Promise<Map<number, number[]>> | undefined;
  private files: Promise<Map<number, SavedAttachment>> | undefined;

  private constructor(
    call: CallContext,
    readonly stored: StoredBackup,
    private readonly fields: SavedFields,
    { shapes, lists, tenant }: VisibleBackup & { tenant: Tenant },
  ) {
    [this.shapes, this.lists] = [shapes, lists];
    const tables = shapes.map((shape) => {
      const part = PARTS.records(shape.entity);
      const table = new SavedTable(stored.folder, part);
      return { ...shape, open: () => this.check(part).then(() => table) };
    });
    const me = async (): Promise<Row> => currentUser(await call.elsewhere(tenant.origin));
    this.reader = new BackupReader(tables, (group) => this.enumValues(group), me);
    this.context = {
      ...call,
      tenant,
      records: this.reader,
      schemas: savedSchemas({ ...call, tenant }, shapes),
      identify: async () => ({ kind: 'user', key: '' }),
      isVisible: async (entity) => (await lists.whyHidden(entity)) === undefined,
    };
  }

  static async open(context: CallContext, stored: StoredBackup): Promise<Backup> {
    const { folder, manifest } = stored;
    // That fails where the tenant lists, or a server's --tenant, keep the caller from it.
    const { tenant, schemas } = await context.elsewhere(manifest.tenant);
    await assertIntact(folder, PARTS.fields, manifest.parts[PARTS.fields]);
    const text = await textOfPart(folder, PARTS.fields);
    const fields = parsedPart(folder, PARTS.fields, text, fieldsShape);
    return new Backup(context, stored, fields, {
      ...(await visibleBackup(context, fields, schemas)),
      tenant,
    });
  }

  get id(): string {
    return this.stored.manifest.id;
  }

  /** Up to when it has every change. */
  get time(): string {
    return this.stored.manifest.window.settled;
  }

  async shapeOf(entity: string): Promise<EntityShape | string> {
    return this.shapes.find((one) => one.entity === entity) ?? `the backup ${this.id} lacks it`;
  }

  /** The entity, which the caller has named. */
  async require(entity: string): Promise<EntityShape> {
    await this.lists.assertVisible(entity);
    const shape = await this.shapeOf(entity);
    if (typeof shape === 'string') throw notInBackup(entity, this.shapes);
    return shape;
  }

  countsOf(entity: string): Manifest['tables'][number] | undefined {
    return this.stored.manifest.tables.find((table) => table.entity === entity);
  }

  /** Deleted ones too. */
  rowsOf(entity: string, ids?: Iterable<number>): AsyncGenerator<Row[]> {
    const filters = ids ? [where('id', 'in', [...ids])] : [];
    return this.reader.pages(entity, { filters, deletedScope: 'all' });
  }

  async orderOf(page: number): Promise<number[] | undefined> {
    this.orders ??= this.check(PARTS.order)
      .then(() => itemsOf(this.stored.folder, PARTS.order, orderShape))
      .then((orders) => new Map(orders.map((one) => [one.page, one.blocks])));
    return (await this.orders).get(page);
  }

  /** Nothing, if the schema could not be read when the backup was made. */
  async schemaText(): Promise<string | undefined> {
    if (!(PARTS.schema in this.stored.manifest.parts)) return undefined;
    await this.check(PARTS.schema);
    return textOfPart(this.stored.folder, PARTS.schema);
  }

  async download(id: number): Promise<Download> {
    const [file, part] = [(await this.attachments()).get(id), PARTS.file(id)];
    await this.lists.assertVisible('Files', true);
    if (!file)
      throw new SuppaError('not_found', 'The backup lacks its content.', 'Use another backup.');
    await this.check(part, file);
    const bytes = this.stored.folder.read(part);
    return { size: file.bytes, mimeType: undefined, bytes, close: () => undefined };
  }

  /** Attachments may be gigabytes, so only their sizes are checked until one is read. */
  async assertWhole(): Promise<void> {
    const { folder, manifest } = this.stored;
    const records = manifest.tables.map(({ entity }) => PARTS.records(entity));
    for (const part of [...records, PARTS.order]) await this.check(part);
    await this.schemaText();
    for (const file of (await this.attachments()).values())
      if ((await folder.sizeOf(PARTS.file(file.id))) !== file.bytes)
        await this.check(PARTS.file(file.id), file);
  }

  private attachments(): Promise<Map<number, SavedAttachment>> {
    return (this.files ??= attachmentsOf(this.stored));
  }

  private check(part: string, expected = this.stored.manifest.parts[part]): Promise<void> {
    const check = this.checks.get(part) ?? assertIntact(this.stored.folder, part, expected);
    this.checks.set(part, check);
    return check;
  }

  private enumValues(group: string): Row[] {
    const fields = this.fields.entities.flatMap((entity) => entity.fields);
    return (
      fields.find(({ subType, target, values }) => values && (subType ?? target) === group)
        ?.values ?? []
    );
  }
}
