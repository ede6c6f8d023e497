import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { entriesOf } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { includesName, isSameName } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import type { FileContext } from '../../core/call/call-context.js';
import { checkArguments } from '../../core/call/define-operation.js';
import { currentUser } from '../../core/read/current-user.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { isTime, targetOf } from '../../platform/field-kinds.js';
import { filtersArgument, type Filter } from '../../platform/filters.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { SqlDatabase, SqlFacts, SqlValue, Statement } from '../../ports/sql.js';
import { distinctName } from './distinct-name.js';
import { loadEntities, type EntityRead } from './entity-rows.js';
import { fieldTitles } from './field-titles.js';
import type { SqlSources } from './sql-arguments.js';
import { SqlCatalog } from './sql-catalog.js';
import { noteTraps } from './sql-traps.js';

/** Of the answers of one call together, which are held whole. */
const [MOST_ROWS, MOST_CHARS] = [200_000, 50_000_000];

export interface ResultColumn {
  name: string;
  /** The field that it only repeats, and whether the statement gives it another name. */
  origin?: { field: FieldSchema; isRenamed: boolean } | undefined;
  /** The entity whose ids it only repeats. */
  idsOf: string | undefined;
  /** It only repeats a column of text, whatever that text looks like. */
  isText: boolean;
  isDecimal: boolean;
}

export interface SqlResult {
  columns: ResultColumn[];
  rows: SqlValue[][];
  /** The fields that the statement has read. */
  fields: FieldSchema[];
}

export type SqlQuery = { sql: string; offset?: number; limit?: number };

const columnsRead = (statements: Statement[], table: string): string[] | undefined => {
  const reads = statements.flatMap((one) => one.reads).filter((read) => read.table === table);
  return reads.length === 0 ? undefined : reads.flatMap(({ columns }) => columns);
};

/** One reading of the tenant and the files, for any number of statements. */
class SqlRun {
  private readonly catalog: SqlCatalog;
  private readonly held = { rows: 0, chars: 0 };

  constructor(
    private readonly context: FileContext,
    private readonly database: SqlDatabase,
    private readonly sources: SqlSources,
  ) {
    this.catalog = new SqlCatalog(context, database);
  }

  async answer(queries: SqlQuery[]): Promise<SqlResult[]> {
    const { context, catalog, database } = this;
    await catalog.addFiles(this.sources.files_json ?? {});
    const examined: [SqlQuery, Statement][] = [];
    for (const query of queries) examined.push([query, await catalog.examine(query.sql)]);
    const statements = examined.map(([, statement]) => statement);
    for (const [name, file] of catalog.files) {
      const columns = columnsRead(statements, name);
      if (columns) await file.load(database, columns);
    }
    const [facts] = await Promise.all([
      this.factsFor(statements),
      loadEntities(context, database, await this.entityReads(statements)),
      ...statements.map((statement) => noteTraps(context, catalog, statement)),
    ]);
    await database.complete(facts);
    const results: SqlResult[] = [];
    for (const [query, statement] of examined) results.push(await this.resultOf(query, statement));
    return results;
  }

  private async entityReads(statements: Statement[]): Promise<EntityRead[]> {
    const tables = [...this.catalog.entityTables.values()].flatMap((table) => {
      const read = columnsRead(statements, table.name);
      // The first is the record's id.
      return read
        ? {
            table,
            columns: table.columns.filter(({ name }, at) => at === 0 || read.includes(name)),
          }
        : [];
    });
    const entities = [...new Set(tables.map(({ table }) => table.entity))];
    const scopes = await this.scopesOf(entities);
    return entities.map((entity) => ({
      entity,
      filters: scopes.get(entity) ?? [],
      tables: tables.filter(({ table }) => table.entity === entity),
    }));
  }

  private async scopesOf(entities: string[]): Promise<Map<string, Filter[]>> {
    const scopes = new Map<string, Filter[]>();
    for (const [name, given] of entriesOf(this.sources.scope_json ?? {})) {
      const entity = entities.find((one) => isSameName(one, name));
      if (entity === undefined)
        throw invalidArgument(
          `scope_json names ${quote(name)}, which the query does not read.`,
          `It reads: ${entities.join(', ') || 'no entity'}.`,
        );
      const { scope_json } = checkArguments(z.object({ scope_json: filtersArgument }), {
        scope_json: given,
      });
      scopes.set(entity, [
        ...(scopes.get(entity) ?? []),
        ...(await prepareFilters(this.context, entity, scope_json)),
      ]);
      this.context.note(
        forAgent('interpreted', `${entity} holds only the rows within scope_json.`),
      );
    }
    return scopes;
  }

  private async factsFor(statements: Statement[]): Promise<SqlFacts> {
    const { context, catalog } = this;
    const calling = (name: string): Statement[] =>
      statements.filter(({ functions }) => functions.includes(name));
    const titlesFor = async (path: string): Promise<[string, Map<string, string>][]> => {
      const [, entity = '', name = ''] = /^([\p{L}\p{N}_]+)\.(.+)$/u.exec(path) ?? [];
      await catalog.addListed(entity);
      const field = [...catalog.entityTables.values()]
        .filter((table) => isSameName(table.entity, entity))
        .flatMap(({ columns }) => columns)
        .find(
          (column) => column.field && includesName([column.name, column.field.name], name),
        )?.field;
      const titles = field && (await fieldTitles(context, field));
      return titles ? [[path.toLowerCase(), titles]] : [];
    };
    const [me, ...titles] = await Promise.all([
      calling('me').length > 0 ? currentUser(context) : undefined,
      ...[...new Set(calling('title_of').flatMap(({ texts }) => texts))].map(titlesFor),
    ]);
    return { me: me?.id, titles: new Map(titles.flat()) };
  }

  private async resultOf(
    { sql, offset = 0, limit = Infinity }: SqlQuery,
    statement: Statement,
  ): Promise<SqlResult> {
    const rows: SqlValue[][] = [];
    let decimal: boolean[] = [];
    for await (const page of this.database.rows(sql, offset, limit)) {
      this.hold(page.rows);
      rows.push(...page.rows);
      ({ decimal } = page);
    }
    const names: string[] = [];
    const columns = statement.columns.map(({ name, origin }, at): ResultColumn => {
      const { field, key } = this.catalog.columnAt(origin) ?? {};
      const own = this.catalog.entityTables.get(origin?.table ?? '')?.entity;
      names.push(distinctName(name, names));
      return {
        name: names[at] ?? name,
        origin: field && { field, isRenamed: name !== origin?.column },
        idsOf: key && (field ? targetOf(field) : own),
        isText: field !== undefined && !isTime(field),
        isDecimal: decimal[at] === true,
      };
    });
    const fields = statement.reads.flatMap(({ table, columns: read }) =>
      read.flatMap((column) => this.catalog.columnAt({ table, column })?.field ?? []),
    );
    return { columns, rows, fields };
  }

  private hold(rows: SqlValue[][]): void {
    const { held } = this;
    held.rows += rows.length;
    for (const value of rows.flat()) held.chars += typeof value === 'string' ? value.length + 8 : 8;
    if (held.rows <= MOST_ROWS && held.chars <= MOST_CHARS) return;
    throw invalidArgument(
      `The answer has over ${MOST_ROWS} rows, or over ${MOST_CHARS / 1e6} million characters.`,
      'Group or filter it, or select fewer columns. export_records saves a whole entity of any size.',
    );
  }
}

/** Answers each query from the same reading of the tenant. The engine's memory is given back at the end. */
export async function runSql(
  context: FileContext,
  sources: SqlSources,
  queries: SqlQuery[],
): Promise<SqlResult[]> {
  const { calendar, signal } = context;
  const database = await context.sql.open(calendar.wallClock(calendar.now.getTime()), signal);
  try {
    return await new SqlRun(context, database, sources).answer(queries);
  } finally {
    await database.close();
  }
}

export async function runOneSql(
  context: FileContext,
  sources: SqlSources,
  query: SqlQuery,
): Promise<SqlResult> {
  const [result] = await runSql(context, sources, [query]);
  if (result) return result;
  throw new TypeError('A query has one result.');
}
