import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { NATIVE_TSC } from '../../scripts/native-tsc.js';
import { createSuppa } from '../../src/index.js';
import { useTenant } from '../support/harness.js';

const tenant = useTenant();
const folder = mkdtempSync(join(tmpdir(), 'types-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ODD = 'a"b\\ */ `${x}`\u2028c';

const PROGRAM = `
import { callRead, createSuppa, defineOperation, joinPlans, planDelete, type Json, type JsonObject, type RowOf, type Suppa } from 'suppa-mcp-2';
import type { Schema } from './schema.js';

type Same<A, B> = [A, B, 0 extends 1 & A ? 1 : 0] extends [B, A, 0] ? true : false;
declare function exactly<Expected>(): <Actual>(value: Actual, ...wrong: Same<Actual, Expected> extends true ? [] : [never]) => void;
type Stage = 'lead' | 'proposal' | 'negotiation' | 'won' | 'lost' | ${JSON.stringify(ODD)};

const suppa = createSuppa<Schema>();
const deals = { entity_name: 'Deals' } as const;
const first = { ...deals, record_id: 1 };

for (const deal of (await suppa.call('search_records', { entity_name: 'Deals', filters_json: [{ field: 'stage', value: 'won' }, { field: 'company.city', value: 'Kyiv' }] })).value) {
  exactly<number | null>()(deal.amount);
  exactly<Stage | undefined>()(deal.stage?.value);
  exactly<string | undefined>()(deal.company?.name);
  // @ts-expect-error a list leaves out long text
  deal.notes;
}
const { value: byPaths } = await suppa.call('get_record', { ...first, fields_json: ['amount', 'company.city', 'channels.value'] });
exactly<string | null | undefined>()(byPaths.company?.city);
exactly<{ value: 'web' | 'phone' | 'partner' }[]>()(byPaths.channels);
// @ts-expect-error it was not asked for
byPaths.title;
const { value: byTree } = await suppa.call('get_record', { ...first, fields_json: { meta: true, stage: { value: true } } });
exactly<{ value: Stage } | null>()(byTree.stage);
exactly<Json>()(byTree.meta);

exactly<number>()((await suppa.call('create_record', { ...deals, fields_json: { title: 'x', stage: 'won', company: 'Acme', meta: { a: [1] } } })).value.id);
exactly<number>()((await suppa.call('create_record', { ...deals, fields_json: [{ title: 'x' }] })).value.length);
exactly<string>()((await suppa.call('update_record', { ...first, fields_json: { channels: { add: ['web'] }, amount: null } })).value.preview_id);
exactly<number | null | undefined>()((await suppa.call('update_record', { ...first, fields_json: { amount: 1 }, confirm: true })).value.amount);
await suppa.call('delete_record', { entity_name: 'Tasks', record_id: 1, confirm: Math.random() > 0.5 });
await suppa.call('create_record', { ...deals, fields_json: { title: 'x', DealsItems: [{ product: 'Pump', price: 1 }] } });
await suppa.call('copy_record', first);
const company = { entity_name: 'Companies', record_id: 1 } as const;
await suppa.call('update_record', { ...company, fields_json: { customFields: { district: 'Podil' } } });
exactly<{ district: string | null } | null>()((await suppa.call('get_record', { ...company, fields_json: ['customFields.district'] })).value.customFields);
await suppa.call('aggregate_records', { ...deals, group_by: ['stage'] });
exactly<number>()((await suppa.call('count_tasks', {})).value.count);

// @ts-expect-error no such entity
await suppa.call('search_records', { entity_name: 'Dealz' });
// @ts-expect-error no such entity
await suppa.call('delete_record', { entity_name: 'Dealz', record_id: 1 });
// @ts-expect-error no such field
await suppa.call('get_record', { ...first, fields_json: ['company.town'] });
// @ts-expect-error no such field
await suppa.call('get_record', { ...first, fields_json: { title: true, company: { city: true, town: true } } });
// @ts-expect-error no such field
await suppa.call('search_records', { ...deals, filters_json: [{ operator: 'or', filters: [{ field: 'amout', value: 1 }] }] });
// @ts-expect-error no such field
await suppa.call('update_record', { ...first, fields_json: { title: 'x', amout: 1 } });
// @ts-expect-error no such value
await suppa.call('create_record', { ...deals, fields_json: { title: 'x', stage: 'wom' } });
// @ts-expect-error no such value
await suppa.call('update_records', { ...deals, fields_json: { amount: 1 }, filters_json: { field: 'stage', value: 'wom' } });
// @ts-expect-error no such custom field
await suppa.call('update_record', { ...company, fields_json: { customFields: { region: 'x' } } });
// @ts-expect-error no such field in the part
await suppa.call('create_record', { ...deals, fields_json: { title: 'x', DealsItems: [{ product: 'Pump', cost: 1 }] } });
// @ts-expect-error a number
await suppa.call('update_record', { ...first, fields_json: { amount: 'much' } });
// @ts-expect-error the title is required
await suppa.call('create_record', { ...deals, fields_json: { amount: 1 } });

const untyped = createSuppa();
exactly<Suppa>()(untyped);
exactly<(JsonObject & { id: number })[]>()((await untyped.call('search_records', { entity_name: 'Any' })).value);
declare const named: ReturnType<typeof createSuppa>;
await named.call('search_records', { entity_name: String(1), fields_json: ['any'] });

const clear = defineOperation({
  name: 'clear', summary: '', toolset: 'own', effect: 'delete', input: {},
  async plan(_args, context) {
    const { value: tasks } = await callRead(context, 'search_tasks', { overdue: true });
    return joinPlans(await Promise.all(tasks.map(({ id }) => planDelete(context, 'Tasks', id))));
  },
});
exactly<number | undefined>()((await createSuppa<Schema, typeof clear>({ operations: [clear] }).call('clear', {})).value[0]?.id);
await createSuppa<typeof clear>({ operations: [clear] }).call('clear', {});
`;

/** What the sandbox really answers, as declarations that must fit the types. */
async function realRows(entity_name: string): Promise<string> {
  const rows = (await call('search_records', { entity_name, limit: 5 })).value;
  const row = (await call('get_record', { entity_name, record_id: rows[0].id })).value;
  return `
const listOf${entity_name}: RowOf<Schema, '${entity_name}', Schema['${entity_name}']['inList']>[] = ${JSON.stringify(rows)};
const oneOf${entity_name}: RowOf<Schema, '${entity_name}'> & { _url?: string } = ${JSON.stringify(row)};`;
}

function compile(program: string): Promise<string> {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    noUncheckedIndexedAccess: true,
    module: 'nodenext',
    types: [],
    paths: { 'suppa-mcp-2': [resolve('dist/types/index.d.ts')] },
  };
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, 'program.ts'), program);
  return new Promise((done) =>
    execFile(process.execPath, [NATIVE_TSC, '-p', folder], (error, stdout) =>
      done(stdout || (error?.message ?? '')),
    ),
  );
}

const call = (name, args) => createSuppa({ env: tenant.variables() }).call(name, args);

test("a program compiles against the tenant's types, and its mistakes do not", async () => {
  const [{ entity }] = await tenant.rows('Enums', { entity: { id: true } }, [
    { field: 'name', comparator: '=', value: 'Deals.stage' },
  ]);
  await tenant.insert('Enums', {
    name: 'Deals.stage',
    value: ODD,
    title: { en: ODD },
    entity: { id: entity.id },
  });
  await call('add_field', {
    entity_name: 'Deals',
    field_name: 'odd',
    field_type: 'text',
    title: `${ODD}\nd`,
  });
  const path = join(folder, 'schema.ts');
  await call('export_schema', { output_path: path });
  expect(readFileSync(path, 'utf8')).toContain('/** "a\\"b\\\\ *\\/ `${x}`\\u2028c\\nd" */');
  const rows = await Promise.all(['Deals', 'DealsItems', 'Tasks', 'Users'].map(realRows));
  expect(await compile(PROGRAM + rows.join(''))).toBe('');
}, 60_000);

test('entity_names takes the named entities with their tabular parts', async () => {
  const { value } = await call('export_schema', { format: 'typescript', entity_names: ['Deals'] });
  expect(value.match(/^ {2}\w+/gm)).toEqual(['  Deals', '  DealsItems']);
  await expect(
    call('export_schema', { format: 'typescript', entity_names: ['Dealz'] }),
  ).rejects.toMatchObject({ code: 'unknown_entity' });
});
