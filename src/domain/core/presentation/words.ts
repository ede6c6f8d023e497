import type { Comparator } from '../../platform/filters.js';
import type { RowAction } from '../call/changed-row.js';
import type { PreviewState } from '../call/preview.js';
import type { WriteEffect } from '../settings/effects.js';

/** `assignedTo` and `left_out_rows` as "Assigned to" and "Left out rows". */
export function spelledOut(name: string): string {
  if (!/^[a-z]\w*$/.test(name)) return name;
  const words = name.replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (first) => ` ${first.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1).replaceAll('_', ' ');
}

export interface Words {
  language: 'en' | 'uk';
  action: (operation: string, effect: WriteEffect) => string;
  /** For the keys of a preview, and for the platform's own fields where the tenant gives no title. */
  labels: Record<string, string>;
  empty: string;
  yes: string;
  no: string;
  me: string;
  and: string;
  or: string;
  contains: string;
  comparators: Record<Comparator, string>;
  /** For a time, where they differ. */
  timeComparators: Partial<Record<Comparator, string>>;
  counts: Record<RowAction | 'unchanged' | 'refused', string>;
  states: Record<PreviewState, string>;
  nothingToDo: string;
  newRecord: string;
  where: (conditions: string) => string;
  mentioning: (text: string) => string;
  showing: (shown: number, total: number) => string;
  timesIn: (zone: string) => string;
  moreCharacters: (count: number) => string;
}

const ENGLISH: Words = {
  language: 'en',
  action: spelledOut,
  labels: {
    added_since: 'Added since, and staying',
    data: 'Form',
    formShema: 'Elements',
    formSettings: 'Settings',
    formModul: 'Code',
    isOnlyPositive: 'Only positive',
    htmlDescription: 'Description',
  },
  empty: '(empty)',
  yes: 'yes',
  no: 'no',
  me: 'me',
  and: 'and',
  or: 'or',
  contains: 'contains',
  comparators: {
    '=': 'is',
    '!=': 'is not',
    '<': 'is less than',
    '<=': 'is at most',
    '>': 'is more than',
    '>=': 'is at least',
    like: 'matches',
    in: 'is one of',
    'not in': 'is none of',
    between: 'is between',
    'is null': 'is empty',
    'is not null': 'is filled in',
    empty: 'is empty',
    'not empty': 'is filled in',
  },
  timeComparators: {
    '<': 'is before',
    '<=': 'is no later than',
    '>': 'is after',
    '>=': 'is no earlier than',
  },
  counts: {
    create: 'To add',
    update: 'To change',
    delete: 'To delete',
    restore: 'To restore',
    move: 'To move',
    unchanged: 'Already so',
    refused: 'Left out',
  },
  states: { open: 'Not applied yet', applied: 'Applied', undone: 'Undone', expired: 'Out of date' },
  nothingToDo: 'There is nothing to change.',
  newRecord: '(the new record)',
  where: (conditions) => `Where ${conditions}`,
  mentioning: (text) => `the text has ${text}`,
  showing: (shown, total) => `Showing ${shown} of ${total}`,
  timesIn: (zone) => `Times are in ${zone}`,
  moreCharacters: (count) => `${count} more characters`,
};

const EFFECTS: Record<WriteEffect, string> = {
  create: 'Створення',
  change: 'Зміна',
  delete: 'Видалення',
};

/** By the first word of an operation's name, where its effect would say too little. */
const VERBS = new Map(
  Object.entries({
    close: 'Закриття',
    copy: 'Копіювання',
    import: 'Імпорт',
    merge: 'Об’єднання',
    migrate: 'Перенесення',
    move: 'Переміщення',
    publish: 'Публікація',
    restore: 'Відновлення',
    undo: 'Скасування',
    unpublish: 'Зупинка',
  }),
);

const UKRAINIAN: Words = {
  language: 'uk',
  action: (operation, effect) =>
    `${VERBS.get(operation.split('_')[0] ?? '') ?? EFFECTS[effect]} (${operation})`,
  labels: {
    above: 'Перед',
    added_since: 'Додані відтоді записи, що залишаються',
    assignedTo: 'Виконавець',
    attachments: 'Вкладення',
    below: 'Після',
    blocks: 'Блоки',
    closedAt: 'Закрито',
    columns: 'Стовпці',
    conflicts: 'Конфлікти',
    content: 'Текст',
    context: 'Контекст',
    data: 'Форма',
    deadline: 'Термін',
    default: 'Типове значення',
    formModul: 'Код',
    formSettings: 'Налаштування',
    formShema: 'Елементи',
    htmlDescription: 'Опис',
    ignored_columns: 'Пропущені стовпці',
    inside: 'Усередині',
    left_alone: 'Не змінюється',
    left_behind: 'Не переноситься',
    left_out: 'Пропущено',
    left_out_rows: 'Пропущені рядки',
    name: 'Назва',
    new_records: 'Записи нових сутностей',
    not_found: 'Не знайдено',
    options: 'Параметри',
    parent: 'Належить до',
    priority: 'Пріоритет',
    project: 'Проєкт',
    refusals: 'Відхилені рядки',
    required: 'Обов’язкове',
    reverses: 'Скасовує',
    stage: 'Етап',
    status: 'Статус',
    tags: 'Мітки',
    target: 'Посилається на',
    text: 'Текст',
    title: 'Назва',
    type: 'Тип',
    unique: 'Унікальне',
    values: 'Значення',
    watchers: 'Спостерігачі',
  },
  empty: '(порожньо)',
  yes: 'так',
  no: 'ні',
  me: 'я',
  and: 'і',
  or: 'або',
  contains: 'містить',
  comparators: {
    '=': '—',
    '!=': '— не',
    '<': 'менше за',
    '<=': 'не більше за',
    '>': 'більше за',
    '>=': 'не менше за',
    like: 'відповідає шаблону',
    in: '— одне з:',
    'not in': '— жодне з:',
    between: 'між',
    'is null': 'не заповнено',
    'is not null': 'заповнено',
    empty: 'не заповнено',
    'not empty': 'заповнено',
  },
  timeComparators: {
    '<': 'раніше за',
    '<=': 'не пізніше за',
    '>': 'пізніше за',
    '>=': 'не раніше за',
  },
  counts: {
    create: 'Додати',
    update: 'Змінити',
    delete: 'Видалити',
    restore: 'Відновити',
    move: 'Перемістити',
    unchanged: 'Без змін',
    refused: 'Пропущено',
  },
  states: {
    open: 'Ще не застосовано',
    applied: 'Застосовано',
    undone: 'Скасовано',
    expired: 'Застарів',
  },
  nothingToDo: 'Змінювати нічого.',
  newRecord: '(новий запис)',
  where: (conditions) => `Де ${conditions}`,
  mentioning: (text) => `у тексті є ${text}`,
  showing: (shown, total) => `Показано ${shown} із ${total}`,
  timesIn: (zone) => `Часовий пояс: ${zone}`,
  moreCharacters: (count) => `ще символів: ${count}`,
};

export const wordsIn = (language: string): Words => (language === 'uk' ? UKRAINIAN : ENGLISH);
