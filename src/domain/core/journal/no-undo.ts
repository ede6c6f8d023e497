import { forPerson, type Wording } from '../../base/notices.js';

// Why a change cannot be undone. The journal keeps the English text.

export const JOURNAL_IS_OFF = forPerson(
  'no_undo',
  'No journal is kept here.',
  'Журнал тут не ведеться.',
);

export const ON_SCHEMA = forPerson(
  'no_undo',
  'It changes the schema in a way that has no undo.',
  'Вона змінює схему так, що повернути це неможливо.',
);

export const SCHEMA_STAYS = forPerson(
  'no_undo',
  'Undo takes back the records, and leaves the entities and fields.',
  'Скасування поверне записи, а сутності й поля залишаться.',
);

export const NOT_UNDOABLE = forPerson(
  'no_undo',
  'Its operation has no undo.',
  'Ця операція не має скасування.',
);

export const encryptedGap = (names: string[]): Wording =>
  forPerson(
    'no_undo',
    `${names.join(', ')} is encrypted and never enters the journal, so undo cannot put it back.`,
    `${names.join(', ')} зашифровано й до журналу не потрапляє, тож скасування не поверне це значення.`,
  );
