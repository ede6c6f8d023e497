import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SAMPLE_FILE = join(tmpdir(), 'suppa-test-sample.txt');
writeFileSync(SAMPLE_FILE, 'Sample');
const output = (name) => ({ output_path: join(tmpdir(), `suppa-test-${name}`), overwrite: true });
const IN_KYIV = { entity_name: 'Companies', context_field: 'city', context_value: 'Київ' };
const SCHEMA = `{version: 1, entities: [{name: Companies, fields: [{name: site, type: url}],
  customFields: [{name: floor, type: integer, contexts: [{field: city, value: Київ}]}]}]}`;
const SCHEMA_FILE = join(tmpdir(), `suppa-test-schema-${process.pid}.yaml`);
writeFileSync(SCHEMA_FILE, SCHEMA);
const ELEMENTS =
  '[{"id":"a","name":"title","type":"text","label":"Title","position":{"lg":{"x":1,"y":1}}}]';
const EMPTY_APP = join(tmpdir(), 'suppa-test-app');
mkdirSync(EMPTY_APP, { recursive: true });
const BLOCKS = '[{"type":"text","title":"Sample"}]';

/** One call for each operation that works on the seeded sandbox. A test holds it complete. */
export const SAMPLE_CALLS = {
  get_me: {},
  login: {},
  use_tenant: { tenant: 'http://127.0.0.1:9' },
  list_tenants: {},
  logout: {},
  health_check: {},
  diagnostics: {},
  version: {},
  list_changes: {},
  undo: {},
  my_work: {},
  search_tasks: { my: true },
  count_tasks: { overdue: true },
  get_task: { task_id: 1 },
  create_task: { title: 'Sample' },
  update_task: { task_id: 1, title: 'Renamed' },
  delete_task: { task_id: 2 },
  move_task: { task_id: 1, stage: 'Review' },
  close_task: { task_id: 1 },
  add_comment: { task_id: 1, content: 'Sample' },
  get_comments: { task_id: 1 },
  attach_file: { task_id: 1, file_path: SAMPLE_FILE },
  list_workflows: {},
  list_stages: { workflow_id: 1 },
  list_task_types: {},
  search_users: { name: 'anna' },
  list_entities: {},
  search_entities: { query: 'deal' },
  describe_entity: { entity_name: 'Deals' },
  list_tabular_parts: { entity_name: 'Deals' },
  search_records: { entity_name: 'Deals', search: 'a' },
  validate_select: { entity_name: 'Deals', fields_json: '{"title":true}' },
  get_record: { entity_name: 'Deals', record_id: 1 },
  aggregate_records: { entity_name: 'Deals', group_by: 'stage' },
  create_record: { entity_name: 'Deals', fields_json: '{"title":"Sample"}' },
  update_record: { entity_name: 'Deals', record_id: 1, fields_json: '{"amount":5}' },
  delete_record: { entity_name: 'Deals', record_id: 1 },
  restore_record: { entity_name: 'Tasks', record_id: 15 },
  copy_record: { entity_name: 'Deals', record_id: 1 },
  list_docs: {},
  get_doc: { doc_id: 1 },
  create_doc: { title: 'Sample' },
  update_doc: { doc_id: 1, title: 'Renamed' },
  delete_doc: { doc_id: 1 },
  list_pages: { doc_id: 1 },
  get_page: { page_id: 1 },
  create_page: { doc_id: 1, title: 'Sample', markdown: '# Sample' },
  update_page: { page_id: 1, title: 'Renamed' },
  delete_page: { page_id: 1 },
  read_page: { page_id: 1 },
  write_page: { page_id: 1, markdown: 'Sample\n\n# Welcome', mode: 'replace' },
  search_docs: { query: 'laptop', scope: 'pages' },
  get_blocks: { page_id: 1 },
  create_blocks: { page_id: 1, blocks_json: BLOCKS },
  insert_block: { page_id: 1, blocks_json: BLOCKS, after_id: 1 },
  update_block: { block_id: 1, title: 'Renamed' },
  delete_block: { block_id: 1 },
  reorder_blocks: { page_id: 1, block_ids: '2', before_id: 1 },
  attach_file_to_record: { entity_name: 'Deals', record_id: 1, file_path: SAMPLE_FILE },
  list_record_files: { entity_name: 'Deals', record_id: 1 },
  download_file: { file_id: 2, ...output('download.md') },
  download_files_zip: { file_ids: '2,3', ...output('files.zip') },
  move_attachments: {
    entity_name: 'Deals',
    record_ids: '1',
    from_field: 'attachments',
    to_field: 'contract',
  },
  create_entity: {
    name: 'Samples',
    title: 'Samples',
    fields_json: '{"name":"kind","type":"enum","values":"a"}',
  },
  create_tabular_part: { entity_name: 'Deals', name: 'DealsNotes', title: 'Notes' },
  add_field: { entity_name: 'Deals', field_name: 'sample', field_type: 'text' },
  update_field: { entity_name: 'Deals', field_name: 'code', title: 'Number' },
  update_entity_options: { entity_name: 'Deals', options_json: '{"reminders":true}' },
  set_title_field: { entity_name: 'Deals', field_name: 'code' },
  add_enum_values: { entity_name: 'Deals', field_name: 'stage', values: 'paused' },
  list_field_types: {},
  create_workspace: { name: 'Sample' },
  add_menu_item: { workspace_id: 1, title: 'Sample', entity_name: 'Deals' },
  export_schema: { entity_names: 'Companies' },
  diff_schemas: { source: SCHEMA_FILE, entity_names: 'Companies' },
  apply_schema: { content: SCHEMA },
  resolve_custom_fields: IN_KYIV,
  add_custom_field: { ...IN_KYIV, field_name: 'floor', field_type: 'integer' },
  add_custom_fields_batch: { ...IN_KYIV, fields_json: '[{"name":"floor","type":"integer"}]' },
  link_custom_field: { ...IN_KYIV, context_value: 'Львів', field_name: 'district' },
  remove_custom_field: { entity_name: 'Companies', field_names: 'district' },
  restore_custom_field: { entity_name: 'Companies', field_name: 'metro' },
  apply_custom_fields: { content: SCHEMA },
  migrate_entities_from_v1: {},
  read_v1_entities: {},
  read_v1_entity_props: { entity_id: 'SmartUser' },
  read_v1_enum: { enum_id: '9b2f4e68-d713-40c5-86ea-3c5d7f1a2b94' },
  list_automations: {},
  get_automation: { automation_id: 1 },
  list_automation_runs: { automation_id: 1 },
  get_automation_run: { run_id: 2 },
  list_automation_node_types: {},
  get_automation_node_schema: { node_type: 'action.createRecord' },
  create_automation: { name: 'Sample', nodes_json: '[{"id":"a","type":"trigger.schedule"}]' },
  update_automation: { automation_id: 1, name: 'Renamed' },
  delete_automation: { automation_id: 3 },
  publish_automation: { automation_id: 1 },
  unpublish_automation: { automation_id: 1 },
  list_forms: {},
  get_form: { form_id: 1 },
  create_form: { name: 'Sample', entity_name: 'Deals', generate_from_entity: true },
  update_form: { form_id: 1, name: 'Renamed' },
  generate_form_schema: { entity_name: 'Companies' },
  add_field_to_form: { form_id: 1, field_name: 'owner' },
  update_form_field: { form_id: 1, field_name: 'amount', props_json: '{"hidden":true}' },
  submit_form: { form_id: 1, values_json: '{"title":"Sample"}' },
  list_form_field_types: {},
  form_kb: {},
  validate_entity_code: { app_root: EMPTY_APP },
  validate_form_schema: { schema_json: ELEMENTS },
  write_form_draft: { form_id: 3, schema_json: ELEMENTS },
};

/** Gives undo something to undo, and forgets the requests so far. */
export async function prepareSample(tenant, name) {
  if (name === 'undo')
    await tenant.ok('update_record', { ...SAMPLE_CALLS.update_record, confirm: true });
  tenant.requests.length = 0;
}
