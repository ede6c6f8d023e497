import { Readable } from 'node:stream';
import { hasCode } from '../../../../domain/base/errors.js';
import { idOf, textAt, type JsonObject } from '../../../../domain/base/json.js';
import { onlyRow } from '../../../../domain/core/call/plan.js';
import { where } from '../../../../domain/platform/filters.js';
import type { NewEntity } from '../../../../domain/ports/builder-api.js';
import type { TenantFile } from '../../../../domain/ports/files-api.js';
import type { Query } from '../../../../domain/ports/records-api.js';
import type { FieldDefinition } from '../../../../domain/ports/schema-api.js';
import type { SuppaApi } from '../../../../domain/ports/suppa-api.js';
import { CannotCheck, verify } from './findings.js';

export const SCRATCH = 'SuppaMcpScratch';

/** Tells our entity from one of the tenant's that happens to have its name. */
const MARK = 'madeBySuppaMcp';

export const SCRATCH_ENTITY: NewEntity = {
  entity: SCRATCH,
  title: { en: 'suppa-mcp-2 scratch (safe to remove)' },
  options: { comments: true },
  fields: [
    { name: MARK, type: 'boolean' },
    { name: 'title', type: 'text' },
  ],
};

export const SCRATCH_FIELDS: FieldDefinition[] = [
  { name: 'day', type: 'timestamp', subType: 'date' },
  { name: 'data', type: 'json' },
  { name: 'other', type: 'many-to-one', target: SCRATCH },
  { name: 'files', type: 'multi-file' },
  { name: 'others', type: 'many-to-many', target: SCRATCH },
];

/** The only place where checks, pact states and recordings write on a tenant. */
export class Scratch {
  /** The rows that this run made. */
  readonly ids = new Set<number>();

  constructor(private readonly api: SuppaApi) {}

  /** The names of its fields, or nothing if the entity does not exist. */
  async fields(): Promise<string[] | undefined> {
    try {
      const names = (await this.api.schema.describe(SCRATCH)).fields.map(({ name }) => name);
      if (names.includes(MARK)) return names;
    } catch (error) {
      if (hasCode(error, 'unknown_entity')) return undefined;
      throw error;
    }
    throw new CannotCheck(`The tenant has an entity ${SCRATCH} that this package did not make.`);
  }

  /** An entity cannot be removed again, so every run shares one. */
  async prepare(): Promise<this> {
    const present = await this.fields();
    if (!present) await this.api.builder.apply({ action: 'create entity', ...SCRATCH_ENTITY });
    const absent = SCRATCH_FIELDS.filter(({ name }) => !present?.includes(name));
    if (absent.length > 0)
      await this.api.builder.apply({ action: 'add fields', entity: SCRATCH, fields: absent });
    return this;
  }

  async row(values: JsonObject = {}): Promise<number> {
    const rows = await this.api.records.insert(SCRATCH, [{ title: 'Scratch', ...values }], {});
    const { id } = onlyRow(rows);
    this.ids.add(id);
    return id;
  }

  /** Uploads a small text file to a new row. */
  async file(name: string, content: string): Promise<TenantFile> {
    const [id, { id: entityId }] = [await this.row(), await this.api.schema.describe(SCRATCH)];
    const bytes = Buffer.from(content);
    const upload = { name, size: bytes.length, read: () => Readable.from([bytes]) };
    await this.api.files.upload({ entity: SCRATCH, entityId, id, field: 'files' }, upload);
    const query: Query = {
      filters: [where('id', '=', id)],
      fields: { files: { id: true, fileName: true, filePath: true } },
    };
    const [row] = await this.api.records.search(SCRATCH, query, { limit: 1, offset: 0 });
    const [file] = [row?.files ?? []].flat();
    const fileId = idOf(file);
    verify(fileId !== undefined, 'The uploaded file is not on its record.');
    return {
      id: fileId,
      fileName: textAt(file, 'fileName') ?? '',
      filePath: textAt(file, 'filePath'),
    };
  }

  async cleanUp(): Promise<void> {
    await this.api.records.remove(SCRATCH, [...this.ids]);
    this.ids.clear();
  }
}
