import { entriesOf, omitKeys, textAt, type Json } from '../../../base/json.js';
import { markdownTable } from '../../../base/text/markdown-table.js';
import { jsonObject } from '../../../core/call/argument-types.js';
import type { FileContext, ReadContext } from '../../../core/call/call-context.js';
import { inLanguage } from '../../../core/read/titles.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import { ENVELOPE, isEnum } from '../../../platform/field-kinds.js';
import type { Bytes } from '../../../ports/files-api.js';
import type { Cell } from '../../../ports/tables.js';
import { FieldUses } from '../field-uses.js';
import { contextLabel, type ModelCustomField, type SchemaModel } from './model.js';

const HEADERS = {
  en: ['Entity', 'Field', 'Title', 'Type', 'Rules', 'Values', 'Used in'],
  uk: ['Сутність', 'Поле', 'Назва', 'Тип', 'Правила', 'Значення', 'Де використано'],
};

type Section = { heading: string; rows: string[][] };

function rulesOf(field: ModelField | ModelCustomField): string {
  const { name, type, subType, target, title, values, options = {}, ...rules } = field;
  const contexts =
    'contexts' in field ? field.contexts.map((one) => `when ${contextLabel(one)}`) : [];
  const all = entriesOf({
    ...omitKeys(jsonObject.parse(JSON.parse(JSON.stringify(rules))), ['contexts']),
    ...options,
  });
  return [
    ...all.map(([rule, value]) =>
      value === true ? rule : `${rule}: ${textAt(value) ?? JSON.stringify(value)}`,
    ),
    ...contexts,
  ].join(', ');
}

async function sectionsOf(context: ReadContext, { entities }: SchemaModel): Promise<Section[]> {
  const uses = await FieldUses.read(context);
  const titled = (title: Json | undefined): string => inLanguage(title, context.language) ?? '';
  return entities.map((entity) => ({
    heading: entity.title ? `${titled(entity.title)} (${entity.name})` : entity.name,
    rows: [...entity.fields, ...entity.customFields].map((field) => [
      'contexts' in field ? `${ENVELOPE}.${field.name}` : field.name,
      titled(field.title),
      `${isEnum(field) ? field.type : (field.subType ?? field.type)}${field.target && !isEnum(field) ? ` → ${field.target}` : ''}`,
      rulesOf(field),
      (field.values ?? [])
        .map(({ value, title }) => (titled(title) ? `${titled(title)} (${value})` : value))
        .join(', '),
      uses.of(entity.name, field.name).join(', '),
    ]),
  }));
}

const headersFor = ({ language }: ReadContext): string[] =>
  HEADERS[language === 'uk' ? 'uk' : 'en'];

export async function dictionaryText(context: ReadContext, model: SchemaModel): Promise<string> {
  const sections = await sectionsOf(context, model);
  return sections
    .map(
      ({ heading, rows }) =>
        `## ${heading.replace(/\s+/g, ' ')}\n\n${markdownTable([headersFor(context).slice(1), ...rows])}\n`,
    )
    .join('\n');
}

export function dictionaryWorkbook(context: FileContext, model: SchemaModel): Bytes {
  async function* pages(): AsyncGenerator<Cell[][]> {
    yield (await sectionsOf(context, model)).flatMap(({ heading, rows }) =>
      rows.map((row) => [heading, ...row]),
    );
  }
  return context.tables.writeWorkbook([
    {
      name: context.language === 'uk' ? 'Поля' : 'Fields',
      columns: headersFor(context),
      pages: pages(),
    },
  ]);
}
