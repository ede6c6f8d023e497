import { inBatches } from '../../../base/batches.js';
import { hasCode, SuppaError, unlessRefused } from '../../../base/errors.js';
import { idsIn, type Json } from '../../../base/json.js';
import { sideBySide } from '../../../base/side-by-side.js';
import type { CallContext } from '../../../core/call/call-context.js';
import { entitySlots } from '../../../core/read/entity-slots.js';
import { enumValues } from '../../../core/read/enum-values.js';
import { PAGE_SIZE } from '../../../core/read/paging.js';
import { scanRows } from '../../../core/read/scan.js';
import type { Slot } from '../../../core/read/slots.js';
import { textsOf } from '../../../core/read/titles.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import { isEnum } from '../../../platform/field-kinds.js';
import type { BackupDraft } from '../../../ports/backups.js';
import type { Bytes } from '../../../ports/files-api.js';
import type { Row } from '../../../ports/records-api.js';
import { bytesOf } from '../../files/count-bytes.js';
import { schemaFileOf } from '../../schema/as-code/model-file.js';
import { readModel } from '../../schema/as-code/read-model.js';
import {
  manifestText,
  PARTS,
  readManifest,
  type Gap,
  type Manifest,
  type SavedField,
  type SavedFields,
} from '../../snapshots/backup-format.js';
import type { StoredBackup } from '../../snapshots/backup.js';
import { toLines } from '../../snapshots/json-lines.js';
import { savedFieldOf } from '../../snapshots/saved-fields.js';
import { isLive } from '../../snapshots/saved-rows.js';
import { isLocalFault, type LiveTenant } from '../live-tenant.js';
import type { ChosenEntities } from './chosen-entities.js';
import { FileSaver } from './file-saver.js';
import { TableSaver } from './table-saver.js';

export interface BackupRequest {
  id: string;
  names: string[] | undefined;
  skipsFiles: boolean;
  /** The tenant's other backups in the same place, the newest first. */
  earlier: StoredBackup[];
}

/** A tenant that refuses every download would otherwise name each file. */
const MOST_NAMED = 20;

const NO_DELETED: Gap = {
  what: 'deleted records',
  reason: 'The tenant ignores the assumed way to ask for them. `suppa verify-tenant` says more.',
};

/** Fills one draft. What cannot be read is named, and the rest is saved all the same. */
export class BackupRun {
  readonly files: FileSaver;
  private readonly context: CallContext;
  private readonly tables: TableSaver[] = [];
  private readonly fields: SavedFields['entities'] = [];
  private readonly parts: Manifest['parts'] = {};
  private readonly unread: Gap[] = [];
  private readonly leftOut: Gap[] = [];
  /** By page, how many live blocks it has. */
  private readonly blocks = new Map<number, number>();
  private firstFault: SuppaError | undefined;
  private done = 0;

  constructor(
    private readonly tenant: LiveTenant,
    private readonly draft: BackupDraft,
    private readonly request: BackupRequest,
  ) {
    this.context = tenant.context;
    this.files = new FileSaver(this.context, draft);
  }

  async save({ entities, owners, leftOut }: ChosenEntities): Promise<Manifest> {
    const { context, tables } = this;
    const now = (): string => context.clock.now().toISOString();
    const started = now();
    this.leftOut.push(...leftOut);
    if (this.tenant.everyRow !== 'all') this.unread.push(NO_DELETED);
    await sideBySide(entities, (entity) =>
      this.unlessUnread({ entity, what: entity }, () => this.saveTable(entity)),
    );
    if (this.firstFault && tables.length === 0) throw this.firstFault;
    await this.unlessUnread({ what: 'the schema' }, () => this.saveSchema());

    const settled = now();
    await sideBySide(tables, (table) => {
      const { entity } = table.shape;
      const what = `what changed in ${entity} during the backup`;
      return this.unlessUnread({ entity, what }, () => table.catchUp());
    });
    await this.saveOrder();
    const finished = now();

    await this.saveFiles();
    const described = this.fields.toSorted((a, b) => (a.entity < b.entity ? -1 : 1));
    await this.write(PARTS.fields, bytesOf(JSON.stringify({ owners, entities: described })));
    return this.saveManifest({ started, settled, finished });
  }

  private async unlessUnread(gap: Omit<Gap, 'reason'>, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!isLocalFault(error)) throw error;
      this.firstFault ??= error;
      this.unread.push({ ...gap, reason: error.message });
    }
  }

  private async write(part: string, bytes: Bytes): Promise<void> {
    this.parts[part] = await this.draft.write(part, bytes);
  }

  private advance(count: number, message: string): void {
    this.context.progress({ done: (this.done += count), message });
    if (!this.context.signal?.aborted) return;
    throw new SuppaError('cancelled', 'Cancelled. No backup was saved.', 'Call again when ready.');
  }

  private async saveTable(entity: string): Promise<void> {
    const shape = await this.tenant.describe(entity);
    const onRows = (rows: Row[]): void => {
      for (const page of entity === BLOCKS
        ? idsIn(rows.filter(isLive).map((row) => row.page ?? null))
        : [])
        this.blocks.set(page, (this.blocks.get(page) ?? 0) + 1);
      this.advance(rows.length, `Saving ${entity}`);
    };
    const table = new TableSaver(this.tenant, this.draft, shape, {
      onRows,
      onFile: this.files.want,
    });
    const fields = await Promise.all(shape.slots.map((slot) => this.describe(slot)));
    await table.save();
    const { title, titleField, isTabularPart, isClientEntity } = shape;
    this.fields.push({ entity, title, titleField, isTabularPart, isClientEntity, fields });
    this.tables.push(table);
    const secret = (await entitySlots(this.context, entity)).filter(
      ({ field }) => field.isEncrypted,
    );
    for (const { name } of secret)
      this.leftOut.push({ entity, what: `${entity}.${name}`, reason: 'It is encrypted.' });
  }

  private async describe(slot: Slot): Promise<SavedField> {
    const { field } = slot;
    const rows =
      isEnum(field) && enumValues(this.context, field.subType ?? field.relationTarget ?? '');
    const values = (rows ? await unlessRefused(rows) : undefined)?.map(
      ({ id, value, title = null }) => ({ id, value: textsOf(value)[0] ?? '', title }),
    );
    return { ...savedFieldOf(slot), values };
  }

  private async saveSchema(): Promise<void> {
    const file = schemaFileOf(await readModel(this.context, this.request.names));
    await this.write(PARTS.schema, bytesOf(`${JSON.stringify(file, undefined, 2)}\n`));
  }

  private async saveOrder(): Promise<void> {
    const pages = [...this.blocks].flatMap(([page, blocks]) => (blocks > 1 ? page : []));
    const orders: { page: number; blocks: number[] }[] = [];
    await this.unlessUnread({ entity: BLOCKS, what: "the order of pages' blocks" }, () =>
      sideBySide(pages, async (page) => {
        orders.push({ page, blocks: await this.tenant.orderOf(page) });
        this.advance(1, 'Saving the order of blocks');
      }),
    );
    await this.write(PARTS.order, linesFrom(orders.sort((a, b) => a.page - b.page)));
  }

  private async saveFiles(): Promise<void> {
    const { files, request, context } = this;
    // A picture inside a text is attached to no record. With entity lists, whose it is cannot be told.
    if (!request.skipsFiles && !request.names && !context.hidesEntities)
      await this.unlessUnread({ what: 'files that are attached to no record' }, async () => {
        const fields = { fileName: true, filePath: true, updatedAt: true } as const;
        for await (const rows of scanRows(context, 'Files', { fields })) rows.forEach(files.want);
      });
    const wanted = request.skipsFiles ? [] : files.wanted;
    if (wanted.length > 0) await files.lookIn(request.earlier);
    const failures: Gap[] = [];
    await sideBySide(wanted, async (file) => {
      await files.save(file).catch((error: unknown) => {
        if (hasCode(error, 'refused_by_policy')) return;
        if (!isLocalFault(error)) throw error;
        failures.push({ what: `file ${file.id}`, reason: `${error.message} ${error.next}` });
      });
      this.advance(1, 'Saving files');
    });
    const more = { what: `${failures.length - MOST_NAMED} more files`, reason: 'They failed too.' };
    this.unread.push(
      ...failures.slice(0, MOST_NAMED),
      ...(failures.length > MOST_NAMED ? [more] : []),
    );
    await this.write(PARTS.files, linesFrom(files.saved.sort((a, b) => a.id - b.id)));
  }

  private async saveManifest(window: Manifest['window']): Promise<Manifest> {
    const { context, request, files, parts } = this;
    const tables = this.tables.toSorted((a, b) => (a.shape.entity < b.shape.entity ? -1 : 1));
    for (const { shape, checksum } of tables) parts[PARTS.records(shape.entity)] = checksum;
    const text = await manifestText({
      id: request.id,
      tenant: context.tenant.origin,
      account: (await context.identify()).account ?? null,
      window,
      entity_names: request.names ?? null,
      skip_files: request.skipsFiles,
      tables: tables.map(({ counts }) => counts),
      files: {
        count: files.saved.length,
        bytes: files.saved.reduce((sum, { bytes }) => sum + bytes, 0),
      },
      parts,
      unread: this.unread,
      left_out: this.leftOut,
    });
    await this.draft.write(PARTS.manifest, bytesOf(text));
    return readManifest(this.draft);
  }
}

async function* linesFrom(items: Json[]): Bytes {
  for (const some of inBatches(items, PAGE_SIZE)) yield toLines(some);
}
