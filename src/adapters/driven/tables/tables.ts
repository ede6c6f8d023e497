import type { Tables } from '../../../domain/ports/tables.js';

/** Each format's library loads when a file of that format is met. */
export const tables: Tables = {
  async read(source) {
    if (source.format === 'workbook') return (await import('./workbook.js')).readWorkbook(source);
    if (source.format === 'csv') return (await import('./csv.js')).readCsv(source);
    return (await import('./json.js')).readJson(source);
  },
  async *write(layout, pages) {
    if (layout.format === 'xlsx')
      yield* tables.writeWorkbook([{ ...layout, name: 'Records', pages }]);
    else if (layout.format === 'csv') yield* (await import('./csv.js')).writeCsv(layout, pages);
    else yield* (await import('./json.js')).writeJsonLines(layout, pages);
  },
  async *writeWorkbook(sheets) {
    yield* (await import('./write-xlsx.js')).writeXlsx(sheets);
  },
};
