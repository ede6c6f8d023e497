/**
 * What the default listing has beside the compact one. An agent pays for it on every turn, so a
 * test holds it to 32 tools and 22,000 characters.
 */
export const DAILY_TOOLS = `search fetch read_file undo
  my_work search_tasks get_task create_task create_tasks update_task update_tasks add_comment
  read_page create_page edit_page
  search_entities describe_entity search_records query create_record update_record update_records
  fill_template`.split(/\s+/);
