import { askSandbox } from './exchange.js';
import { changeIdIn } from './harness.js';
import { rmSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { CATALOG } from '../../src/domain/catalog.js';
import { startSandbox } from '../../src/sandbox/index.js';
import { signInTo } from './second-tenant.js';
import { forgetBackups } from './tenant-dump.js';

const EXAMPLES = Object.fromEntries(CATALOG.map(({ name, example }) => [name, example]));

const SAMPLE_FILE = join(tmpdir(), 'suppa-test-sample.txt');
writeFileSync(SAMPLE_FILE, 'Sample');
const output = (name) => ({ output_path: join(tmpdir(), `suppa-test-${name}`), overwrite: true });
const SCHEMA = `{version: 1, entities: [{name: Companies, fields: [{name: site, type: url}],
  customFields: [{name: floor, type: integer, contexts: [{field: city, value: Київ}]}]}]}`;
const SCHEMA_FILE = join(tmpdir(), `suppa-test-schema-${process.pid}.yaml`);
writeFileSync(SCHEMA_FILE, SCHEMA);
const INVOICE = 'examples/templates/invoice.docx';
const EMPTY_APP = join(tmpdir(), 'suppa-test-app');
mkdirSync(EMPTY_APP, { recursive: true });

let staging;

/** One call for each operation that works on the seeded sandbox. A test holds it complete. */
export const SAMPLE_CALLS = {
  ...EXAMPLES,
  use_tenant: { tenant: 'http://127.0.0.1:9' },
  // prepareSample fills in the id of a job that it has run.
  get_job: { ...EXAMPLES.get_job },
  import_records: { entity_name: 'Deals', content: 'code,title\nS-1,Sample', key_fields: 'code' },
  export_records: { ...EXAMPLES.export_records, ...output(`${process.pid}.csv`) },
  query: { sql: 'select c.name, sum(amount) from Deals join Companies c on c.id = company' },
  export_report: { ...EXAMPLES.export_report, ...output(`${process.pid}-report.xlsx`) },
  export_document: { ...EXAMPLES.export_document, ...output(`${process.pid}-status.docx`) },
  copy_records: {
    ...EXAMPLES.copy_records,
    filters_json: [{ field: 'name', value: 'Sample' }],
  },
  migrate_records_from_v1: { entity_names: 'Partners' },
  attach_file: { ...EXAMPLES.attach_file, file_path: SAMPLE_FILE },
  attach_file_to_record: { ...EXAMPLES.attach_file_to_record, file_path: SAMPLE_FILE },
  download_file: { ...EXAMPLES.download_file, ...output('download.md') },
  download_files_zip: { ...EXAMPLES.download_files_zip, ...output('files.zip') },
  fill_template: {
    ...EXAMPLES.fill_template,
    template: INVOICE,
    record_ids: '1',
    output_path: join(tmpdir(), `suppa-test-documents-${process.pid}`),
  },
  attach_filled_template: {
    ...EXAMPLES.attach_filled_template,
    template: INVOICE,
    record_ids: '1',
  },
  write_page: { ...EXAMPLES.write_page, markdown: 'Sample\n\n# Welcome' },
  diff_schemas: { ...EXAMPLES.diff_schemas, source: SCHEMA_FILE },
  apply_schema: { source: SCHEMA_FILE },
  apply_custom_fields: { file_path: SCHEMA_FILE },
  validate_entity_code: { app_root: EMPTY_APP },
};

async function endedJob(tenant) {
  const hasty = await tenant.connect({ SUPPA_CALL_SECONDS: '0.001' });
  const { job_id } = await hasty.ok('describe_entity', { entity_name: 'Deals' });
  await tenant.ok('get_job', { job_id });
  SAMPLE_CALLS.get_job.job_id = job_id;
  return job_id;
}

/**
 * Gives an operation what it works on, such as something to undo, and forgets the requests so far.
 * Answers the arguments that another connection needs for it.
 */
export async function prepareSample(tenant, name) {
  if (name === 'copy_records') await signInTo(staging);
  if (name === 'migrate_records_from_v1')
    await tenant.ok('migrate_entities_from_v1', { entity_names: 'Partners', dry_run: false });
  if (name === 'fill_template')
    rmSync(SAMPLE_CALLS[name].output_path, { recursive: true, force: true });
  if (name.endsWith('_backup')) forgetBackups();
  if (['compare_backup', 'restore_backup'].includes(name)) {
    await tenant.raw('data/Companies/update/1', { fields: { city: 'Saved' } });
    await tenant.ok('create_backup', { entity_names: 'Companies' });
    await tenant.raw('data/Companies/update/1', { fields: { city: 'Sample' } });
  }
  const job_id = name === 'get_job' ? await endedJob(tenant) : undefined;
  const made =
    name === 'undo' &&
    (await tenant.call('update_record', { ...SAMPLE_CALLS.update_record, confirm: true }));
  tenant.requests.length = 0;
  if (name === 'copy_records') return { source: staging.url };
  return made ? { change_id: changeIdIn(made.notes) } : job_id ? { job_id } : {};
}

/** Starts the tenant that the sample of `copy_records` copies from, for one test file. */
export function useSamples() {
  beforeAll(async () => {
    staging = await startSandbox({ rows: 1 });
    SAMPLE_CALLS.copy_records.source = staging.url;
    await askSandbox(staging, 'data/Companies/insert', { fields: [{ name: 'Sample' }] });
  });
  afterAll(() => staging.close());
}
