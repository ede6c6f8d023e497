import { nameOf } from '../../../core/load/left-behind.js';
import pLimit from 'p-limit';
import { hasCode, SuppaError } from '../../../base/errors.js';
import { idsIn, objectsIn, type JsonObject } from '../../../base/json.js';
import type { FileContext, ReadContext } from '../../../core/call/call-context.js';
import type { Steps } from '../../../core/call/plan.js';
import type { LoadRun } from '../../../core/load/load-run.js';
import type { Load } from '../../../core/load/load.js';
import type { RowState } from '../../../core/load/source.js';
import { rowsById } from '../../../core/read/read-rows.js';
import { rowOf, valueIn, type Slot } from '../../../core/read/slots.js';
import { isAboutRow } from '../../../core/write/refusals.js';
import { isToMany } from '../../../platform/field-kinds.js';
import { projectionOfPath } from '../../../platform/projection.js';
import type { Upload } from '../../../ports/files-api.js';
import { attachedIn, FILE_NAME } from '../../files/file-fields.js';
import {
  isSameFile,
  tenantFile,
  uploadOf,
  type FileValue,
  type SourceFile,
} from './source-files.js';

const FIELDS_AT_ONCE = 4;

/** What it takes to give one record's field the source's files. */
interface FileChange {
  state: RowState;
  slot: Slot;
  present: JsonObject[];
  /** The ids that the field is to have before the uploads. */
  kept: number[];
  /** Those of them that are deleted. */
  restored: number[];
  uploads: Upload[];
}

const isUnreadable = (error: unknown): error is SuppaError =>
  hasCode(error, 'not_found', 'forbidden', 'refused_by_policy', 'unconfirmed', 'tenant_refused');

const isLive = ({ deletedAt }: JsonObject): boolean => deletedAt == null;

const isRelinked = ({ present, kept }: FileChange): boolean =>
  kept.length !== present.length || !idsIn(present).every((id) => kept.includes(id));

/** By id, the files that these records have in a field, deleted ones included. */
async function presentFiles(
  context: ReadContext,
  entity: string,
  slot: Slot,
  ids: number[],
  deletedScope?: 'deleted',
): Promise<[number, JsonObject[]][]> {
  const defaults = projectionOfPath(slot.path.join('.'), FILE_NAME);
  const query = { defaults, deletedScope, includeDeletedRelations: true };
  return [...(await rowsById(context, entity, ids, query))].map(([id, record]) => [
    id,
    objectsIn([valueIn(record, slot)].flat()),
  ]);
}

/** Gives a load's records their files, once the records are there. A file that a record has is not sent again. */
export class FileCarrier {
  private readonly changes: FileChange[] = [];
  private readonly carried = new Map<string, number>();

  private constructor(
    private readonly context: FileContext,
    private readonly load: Load,
  ) {}

  static async survey(context: FileContext, load: Load, all: FileValue[]): Promise<FileCarrier> {
    const carrier = new FileCarrier(context, load);
    for (const slot of new Set(all.map((value) => value.slot)))
      await carrier.surveyField(
        slot,
        all.filter((value) => value.slot === slot),
      );
    return carrier;
  }

  /** How many files the last run gave to an entity's records, or took from them. */
  countOf(entity: string): number {
    return this.carried.get(entity) ?? 0;
  }

  async *steps(run: LoadRun): Steps<void> {
    this.carried.clear();
    for (const change of this.changes) {
      const { state, slot } = change;
      const id = state.id ?? run.made.get(state);
      if (id === undefined || run.problemOf(state)) continue;
      try {
        yield* this.write(change, id);
      } catch (error) {
        if (!isAboutRow(error)) throw error;
        run.left.add(state.entity, slot.name, error.message, nameOf(state));
      }
    }
  }

  private async surveyField(slot: Slot, values: FileValue[]): Promise<void> {
    const rows = values
      .map((value) => ({ ...value, state: this.load.links.stateOf(value.entity, value.sourceId) }))
      .filter(
        ({ state }) => state.action !== undefined && state.action !== 'matched' && !state.problem,
      );
    const read = (scope?: 'deleted'): ReturnType<typeof presentFiles> => {
      const ids = rows.flatMap(({ state }) =>
        (state.action === 'restore') === (scope === 'deleted') ? (state.id ?? []) : [],
      );
      return presentFiles(this.context, values[0]?.entity ?? '', slot, ids, scope);
    };
    const present = new Map([...(await read()), ...(await read('deleted'))]);
    const limit = pLimit(FIELDS_AT_ONCE);
    const changes = rows.map((row) =>
      limit(() => this.changeFor(row, present.get(row.state.id ?? 0) ?? [])),
    );
    for (const change of await Promise.all(changes).finally(() => limit.clearQueue())) {
      if (change.uploads.length + change.restored.length === 0 && !isRelinked(change)) continue;
      change.state.isPointedAt = true;
      this.changes.push(change);
    }
  }

  private async changeFor(
    { state, slot, files, isExact = false }: FileValue & { state: RowState },
    present: JsonObject[],
  ): Promise<FileChange> {
    const change: FileChange = { state, slot, present, kept: [], restored: [], uploads: [] };
    const unread: SourceFile[] = [];
    for (const file of files.toSorted((a, b) => Number(!a.here) - Number(!b.here)))
      await this.place(file, change).catch((error: unknown) => {
        if (!isUnreadable(error)) throw error;
        const reason =
          error.code === 'not_found' ? "the file's content is not there" : error.message;
        this.load.left.add(state.entity, slot.name, reason, `${file.name} of ${nameOf(state)}`);
        unread.push(file);
      });
    // A file that stands in for one which cannot be carried is better than none.
    const replaces = unread.length === 0 && (isExact || !isToMany(slot.field));
    if (!replaces) change.kept = [...new Set([...idsIn(present), ...change.kept])];
    return change;
  }

  private async place(file: SourceFile, change: FileChange): Promise<void> {
    const { slot, present, kept, restored, uploads } = change;
    if (file.here?.isDeleted) restored.push(file.here.id);
    if (file.here) return void kept.push(file.here.id);
    for (const other of attachedIn(present.filter(isLive)).filter(({ id }) => !kept.includes(id)))
      if (await isSameFile(file, tenantFile(this.context, other))) return void kept.push(other.id);
    if (slot.path.length > 1)
      throw new SuppaError('unconfirmed', 'no way is known to upload into a custom field', '');
    uploads.push(await uploadOf(file));
  }

  private async *write(change: FileChange, id: number): Steps<void> {
    const { state, slot, present, kept, restored, uploads } = change;
    const [{ entity }, field] = [state, slot.name];
    const asValue = (files: JsonObject[]): JsonObject =>
      rowOf([slot], () => (isToMany(slot.field) ? files : (files[0] ?? null)));
    if (restored.length > 0) yield { kind: 'restore', entity: 'Files', ids: restored };
    this.count(entity, idsIn(present).filter((file) => restored.includes(file)).length);
    if (isRelinked(change)) {
      const values = asValue(kept.map((file) => ({ id: file })));
      yield { kind: 'update', entity, id, values, before: asValue(present) };
      const all = new Set([...kept, ...idsIn(present)]);
      this.count(entity, 2 * all.size - kept.length - present.length);
    }
    const entityId = (await this.context.schemas.of(entity)).id;
    for (const file of uploads) {
      yield { kind: 'upload', entity, entityId, id, field, file, before: { [field]: present } };
      this.count(entity, 1);
    }
    if (uploads.length > 0 && !this.context.isRehearsal) await this.assertShown(change, id);
  }

  /** The reply to an upload is not documented, so the files are looked for on the record. */
  private async assertShown({ state, slot, kept, uploads }: FileChange, id: number): Promise<void> {
    const [[, files] = [id, []]] = await presentFiles(this.context, state.entity, slot, [id]);
    if (files.length >= kept.length + uploads.length) return;
    throw new SuppaError('conflict', 'the tenant took a file, but the record does not show it', '');
  }

  private count(entity: string, files: number): void {
    this.carried.set(entity, this.countOf(entity) + files);
  }
}
