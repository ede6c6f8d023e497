import { includesName } from '../../base/text/names.js';
import { ENVELOPE, targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { RecordReader, Selection } from '../../ports/records-api.js';
import { refusal, type Policy } from '../settings/policy.js';
import type { EntityLists } from './entity-lists.js';

/** A file does not say whose it is, so the records that could hold it are asked. */
export class FileVisibility {
  private readonly cleared = new Set<number>();

  constructor(
    private readonly lists: EntityLists,
    private readonly records: RecordReader,
    private readonly policy: Pick<Policy, 'allowedEntities' | 'deniedEntities'>,
  ) {}

  async assertListed(): Promise<void> {
    const hasHidden = (await this.lists.fields.filePaths()).length > 0;
    if (hasHidden || this.policy.deniedEntities.length > 0)
      throw refusal(
        `SUPPA_DENIED_${hasHidden ? 'FIELDS' : 'ENTITIES'} hides the list of all files. list_record_files shows those of one record.`,
      );
  }

  async assertVisible(id: number): Promise<void> {
    if (this.cleared.has(id)) return;
    const { allowedEntities, deniedEntities } = this.policy;
    await this.lists.assertVisible('Files', true);
    for (const { entity, path } of await this.lists.fields.filePaths())
      if (await this.holds(entity, path, id))
        throw refusal(`SUPPA_DENIED_FIELDS hides the field that has file ${id}.`);
    if (await this.isHeldBy(deniedEntities, id)) {
      throw refusal(`SUPPA_DENIED_ENTITIES hides the record that file ${id} belongs to.`);
    }
    if (
      allowedEntities &&
      !includesName(allowedEntities, 'Files') &&
      !(await this.isHeldBy(allowedEntities, id))
    ) {
      throw refusal(`File ${id} belongs to no record that SUPPA_ALLOWED_ENTITIES includes.`);
    }
    this.cleared.add(id);
  }

  /** Whether one of these entities, or a part of one, has the file. */
  private async isHeldBy(names: string[], id: number): Promise<boolean> {
    const { schemas } = this.lists;
    for (const { name } of names.length > 0 ? await schemas.entities() : []) {
      if (!(await this.lists.lineOf(name)).some((one) => includesName(names, one))) continue;
      // One at a time, since a tenant may drop the rows in which any one of the paths is empty.
      for (const path of await this.filePaths(name))
        if (await this.holds(name, path, id)) return true;
    }
    return false;
  }

  private async holds(entity: string, path: string, id: number): Promise<boolean> {
    const selection: Selection = { filters: [where(`${path}.id`, '=', id)], deletedScope: 'all' };
    return (await this.records.count(entity, selection)) > 0;
  }

  private async filePaths(entity: string): Promise<string[]> {
    const { fields } = await this.lists.schemas.of(entity);
    const own = fields.filter((field) => targetOf(field) === 'Files').map(({ name }) => name);
    const custom = fields.some(({ name }) => name === ENVELOPE)
      ? await this.filePaths(valuesTableOf(entity))
      : [];
    return [...own, ...custom.map((name) => `${ENVELOPE}.${name}`)];
  }
}
