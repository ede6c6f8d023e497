import { forPerson, type Remark } from '../../../base/notices.js';
import { clip, listSome, quote } from '../../../base/text/quote.js';
import type { LoadCounts } from '../../../core/load/load-run.js';

export const IDS_IGNORED = forPerson(
  'risk',
  'Every row becomes a new record. To update the records with these ids, give key_fields=id.',
  'Кожен рядок стане новим записом. Щоб оновити записи з цими id, передайте key_fields=id.',
);

export const blockedWarning = (
  refused: number,
  rows: number,
  { create, update }: LoadCounts,
): Remark =>
  forPerson(
    'not_applied',
    `${refused} of ${rows} rows cannot be imported, so nothing would be written. Mend them, or give skip_invalid=true to add ${create} and change ${update}.`,
    `Рядків, які не можна імпортувати: ${refused} із ${rows}, тож нічого не буде записано. Виправте їх або передайте skip_invalid=true, щоб додати ${create} і змінити ${update}.`,
    { create, update },
  );

export const droppedLinks = (header: string, count: number): Remark =>
  forPerson(
    'loss',
    `${count} of the cells in ${quote(header)} have a link, and only their text is imported.`,
    `Клітинок із посиланням у стовпці ${quote(header)}: ${count}. Імпортується лише їхній текст.`,
  );

export const notCleared = ({ rows, columns }: { rows: string; columns: string[] }): Remark =>
  forPerson(
    'left_out',
    `Empty cells in ${listSome(columns)} leave their records' values as they are (rows: ${clip(rows, 200)}). To clear those values, give clear_empty=true.`,
    `Порожні клітинки у стовпцях ${listSome(columns)} не змінюють значень у записах (рядки: ${clip(rows, 200)}). Щоб очистити ці значення, передайте clear_empty=true.`,
  );

export const spelledOtherwise = (rows: string): Remark =>
  forPerson(
    'interpreted',
    `Some keys match a record only without their letter case or leading zeros (rows: ${clip(rows, 200)}). Those records keep their own spelling.`,
    `Деякі ключі збігаються із записом лише без урахування регістру чи нулів на початку (рядки: ${clip(rows, 200)}). Ці записи зберігають своє написання.`,
  );
