import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import { entriesOf, type JsonObject } from '../../base/json.js';
import { includesName, isSameName } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { ColumnName, SqlDatabase, SqlTable, Statement } from '../../ports/sql.js';
import { entityTables, type EntityColumn, type EntityTable } from './entity-tables.js';
import { FileTable } from './file-table.js';
import { explainFault } from './sql-faults.js';

const MOST_FILES = 10;

/** The tables of one call. An entity becomes one when a statement names it. */
export class SqlCatalog {
  readonly files = new Map<string, FileTable>();
  readonly entityTables = new Map<string, EntityTable>();
  private readonly asked = new Map<string, Promise<void>>();
  private readonly defined: SqlTable[] = [];

  constructor(
    private readonly context: FileContext,
    private readonly database: SqlDatabase,
  ) {}

  async addFiles(files: JsonObject): Promise<void> {
    const entries = entriesOf(files);
    if (entries.length > MOST_FILES)
      throw invalidArgument(`files_json has over ${MOST_FILES} files.`, 'Give fewer.');
    const entities = await this.entityNames();
    for (const [name, given] of entries) {
      if (
        includesName([...entities, ...this.files.keys()], name) ||
        !/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)
      )
        throw invalidArgument(
          `files_json: ${quote(name)} cannot name a table.`,
          'Give a word, such as "bank", that is not the name of an entity.',
        );
      const file = await FileTable.open(this.context, name, given);
      this.files.set(name, file);
      await this.define(file.definition);
    }
  }

  /** The engine names each table that it misses, until it has them all. */
  async examine(sql: string): Promise<Statement> {
    // The schemas that it will probably ask for are read side by side.
    const words = new Set(sql.match(/[\p{L}\p{N}_]+/gu));
    await Promise.allSettled([...words].map((word) => this.addListed(word)));
    for (;;) {
      const examined = await this.database.examine(sql);
      if (!('fault' in examined)) return examined;
      if (examined.fault !== 'table') throw explainFault(examined, this.defined, this.entityTables);
      await this.require(examined.name);
    }
  }

  columnAt(name: ColumnName | undefined): EntityColumn | undefined {
    const columns = name && this.entityTables.get(name.table)?.columns;
    return columns?.find((column) => column.name === name?.column);
  }

  /** Adds the listed entity whose table, or table of links, has this name. */
  async addListed(table: string): Promise<void> {
    const names = await this.entityNames();
    const entity =
      names.find((name) => isSameName(name, table)) ??
      names
        .filter((name) => table.toLowerCase().startsWith(`${name.toLowerCase()}_`))
        .sort((a, b) => b.length - a.length)[0];
    if (entity !== undefined) await this.addEntity(entity);
  }

  private async require(table: string): Promise<void> {
    const known = this.defined.length;
    await this.addListed(table);
    // Some entities are not listed, and the policy says why it hides one.
    if (this.defined.length === known && /^[\p{L}\p{N}_]+$/u.test(table))
      await this.addEntity(table).catch((error: unknown) => {
        if (!hasCode(error, 'unknown_entity')) throw error;
      });
    if (this.defined.length > known) return;
    const names = [...this.defined.map(({ name }) => name), ...(await this.entityNames())];
    throw new SuppaError(
      'unknown_entity',
      `There is no table ${quote(table)}.${nearestHint(table, names)}`,
      /series|^(?:days|months)$/i.test(table)
        ? "A series is json_each(days('2027-01-01', 'now')), or the same with months."
        : 'Tables have the names of entities, which search_entities finds, and of the keys of files_json.',
    );
  }

  private addEntity(entity: string): Promise<void> {
    const add = async (): Promise<void> => {
      const [tables, listed] = await Promise.all([
        entityTables(this.context, entity),
        this.entityNames(),
      ]);
      for (const table of tables) {
        const taken = [...this.defined.map(({ name }) => name), ...(table.links ? listed : [])];
        if (includesName(taken, table.name)) continue;
        this.entityTables.set(table.name, table);
        const columns = table.columns.map(({ name, type, key }) => ({ name, type, key }));
        await this.define({ name: table.name, columns });
      }
    };
    const adding = this.asked.get(entity) ?? add();
    this.asked.set(entity, adding);
    return adding;
  }

  private define(table: SqlTable): Promise<void> {
    this.defined.push(table);
    return this.database.define(table);
  }

  private async entityNames(): Promise<string[]> {
    return (await this.context.schemas.entities()).map(({ name }) => name);
  }
}
