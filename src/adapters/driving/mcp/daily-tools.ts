/**
 * What the default listing has beside the compact one. An agent pays for it on every turn, so a
 * test holds it to 32 tools and 22,000 characters.
 */
export const DAILY_TOOLS = `search fetch read_file undo
  my_work search_tasks get_task create_task create_tasks update_task update_tasks add_comment
  read_page create_page edit_page
  describe_entity search_records query create_record update_record update_records
  fill_template`.split(/\s+/);

/**
 * The unlisted tools that a month of work needs most, with their main arguments. The runners'
 * descriptions name them, which spares an agent a call of `find_tools` for a tenth of a listing's cost.
 */
export const COMMON_TOOLS: Record<string, string> = {
  attach_file: 'task file_path',
  delete_task: 'task',
  restore_record: 'entity_name record_id',
  search_entities: 'query',
  record_history: 'entity_name record_id',
  hand_over: 'from to entity_names',
  write_page: 'page markdown',
  import_records: 'entity_name file_path key_fields mode mapping_json',
  export_report: 'output_path sheets_json',
  export_document: 'output_path markdown',
  create_backup: '',
  restore_backup: 'backup entity_names record_ids',
  add_field: 'entity_name field_name field_type title values',
  create_entity: 'name title fields_json',
  create_form: 'name form_type entity_name fields',
  list_automations: '',
  get_automation: 'automation',
  list_automation_node_types: '',
  create_automation: 'name nodes_json edges_json',
  update_automation: 'automation nodes_json publish',
  publish_automation: 'automation_id',
};
