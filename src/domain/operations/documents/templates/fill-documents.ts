import { inBatches } from '../../../base/batches.js';
import { atPlace, invalidArgument } from '../../../base/errors.js';
import { forPerson, type Wording } from '../../../base/notices.js';
import { clip, idRanges, quote } from '../../../base/text/quote.js';
import type { FileContext } from '../../../core/call/call-context.js';
import type { NamedBytes, Placeholder, TemplateScope } from '../../../ports/documents.js';
import { documentSource } from '../document-source.js';
import { kindOf } from '../file-kinds.js';
import { Expressions, rowsOf, type Frames } from './expressions.js';
import { fillingOf, isSet } from './paper-values.js';
import { readShaped, RecordShape } from './record-shape.js';

/** So that one thread stays well inside its time and its memory. */
const AT_ONCE = 100;
const MOST_MEGABYTES = 200;
const NAME_TAG = /\{([^{}]+)\}/g;

export type TemplateRequest = {
  template: string;
  entity_name: string;
  record_ids: number[];
  file_name?: string | undefined;
};

export type Filled = {
  documents: (NamedBytes & { id: number })[];
  /** By placeholder, the records for which it is empty. */
  empty: Record<string, string>;
};

type ScopeMaker = (frames: Frames, onEmpty: (tag: string) => void) => TemplateScope;
type Filler = (scope: TemplateScope, ...given: Parameters<ScopeMaker>) => void;

async function fillerOf(
  expressions: Expressions,
  { tag, inner, needsList }: Placeholder,
  language: string,
): Promise<Filler> {
  const list = inner && (await atPlace(`{#${tag}}`, () => expressions.listNamed(tag)));
  if (inner && list) {
    const scopeOf = await scopeMaker(expressions.inside(list), inner, language);
    return ({ sections }, frames, onEmpty) => {
      const rows = rowsOf(list, frames[list.depth]?.row ?? {});
      if (rows.length === 0 && inner.length > 0) onEmpty(`#${tag}`);
      sections[tag] = rows.map((row, at) => scopeOf([...frames, { row, number: at + 1 }], onEmpty));
    };
  }
  if (needsList)
    throw invalidArgument(
      `{#${tag}} names no list, and in a workbook a section can only repeat rows.`,
      'For a condition, put the field in a cell and use IF.',
    );
  const { read } = await atPlace(`{${tag}}`, () => expressions.of(tag));
  const scopeOf = inner && (await scopeMaker(expressions, inner, language));
  return ({ values, sections }, frames, onEmpty) => {
    const value = read(frames);
    if (scopeOf) sections[tag] = isSet(value) ? [scopeOf(frames, onEmpty)] : [];
    else values[tag] = fillingOf(value, language);
    if (!scopeOf && value === undefined) onEmpty(tag);
  };
}

/** A section that comes twice, as in a header and in the body, has the placeholders of both. */
function merged(placeholders: Placeholder[]): Placeholder[] {
  const byTag = new Map<string, Placeholder>();
  for (const { tag, inner, ...rest } of placeholders) {
    const key = `${inner ? '#' : ' '}${tag}`;
    byTag.set(key, { ...rest, tag, inner: inner && [...(byTag.get(key)?.inner ?? []), ...inner] });
  }
  return [...byTag.values()];
}

async function scopeMaker(
  expressions: Expressions,
  placeholders: Placeholder[],
  language: string,
): Promise<ScopeMaker> {
  const fillers: Filler[] = [];
  for (const placeholder of merged(placeholders))
    fillers.push(await fillerOf(expressions, placeholder, language));
  return (...given) => {
    const scope: TemplateScope = { values: {}, sections: {} };
    for (const fill of fillers) fill(scope, ...given);
    return scope;
  };
}

async function templateNamed(context: FileContext, typed: string): Promise<NamedBytes> {
  const [, id] = /^(?:Files:)?(\d{1,15})$/.exec(typed.trim()) ?? [];
  const file = await (
    await documentSource(context, id ? { file_id: Number(id) } : { file_path: typed })
  ).load();
  if (['office', 'workbook'].includes(kindOf(file)) && /\.(docx|xlsx)$/i.test(file.name))
    return file;
  throw invalidArgument(`${quote(file.name)} is no template.`, 'Save it as DOCX or XLSX.');
}

function gapsIn(records: Set<number>[]): Wording {
  const ids = idRanges([...new Set(records.flatMap((some) => [...some]))]);
  return forPerson(
    'left_out',
    `The documents of records ${ids} have gaps where values are empty. Look at them before they are sent.`,
    `У документах для записів ${ids} є пропуски на місці порожніх значень. Перегляньте їх, перш ніж надсилати.`,
  );
}

/** By its pattern, with the record's id where that leaves it empty or like an earlier one. */
function nameOf(
  pattern: string,
  { values }: TemplateScope,
  id: number,
  taken: Set<string>,
): string {
  const filled = pattern.replace(NAME_TAG, (_all, tag: string) => values[tag.trim()]?.text ?? '');
  const plain = clip(filled.replace(/[\\/:*?"<>|\p{Cc}]/gu, '_').trim(), 120);
  const name =
    plain === '' || taken.has(plain.toLowerCase()) ? `${plain}-${id}`.replace(/^-/, '') : plain;
  taken.add(name.toLowerCase());
  return name;
}

/** Every placeholder is checked before a record is read. */
export async function fillDocuments(call: FileContext, request: TemplateRequest): Promise<Filled> {
  const { documents: engine, signal } = call;
  const [template, ids] = [
    await templateNamed(call, request.template),
    [...new Set(request.record_ids)],
  ];
  const { placeholders, isUkrainian } = await engine.examine(template, signal);
  if (placeholders.length === 0)
    throw invalidArgument(
      `${quote(template.name)} has no placeholder.`,
      'Write fields in braces in it, such as {title}.',
    );
  if (template.bytes.length * ids.length > MOST_MEGABYTES * 1e6)
    throw invalidArgument(
      `So many copies of the template are over ${MOST_MEGABYTES} MB.`,
      'Give fewer records in a call.',
    );
  // An English month in a Ukrainian invoice is wrong, whatever language its reader has set.
  const context = isUkrainian ? { ...call, language: 'uk' } : call;
  const pattern =
    request.file_name?.replace(/\.(docx|xlsx)$/i, '') ??
    `${template.name.slice(0, -5).replace(/[{}]/g, '')}-{id}`;
  const inName = [...pattern.matchAll(NAME_TAG)].map(([, tag = '']) => ({ tag: tag.trim() }));
  const shape = new RecordShape(context, request.entity_name);
  const scopeOf = await scopeMaker(
    new Expressions(context, [shape]),
    [...placeholders, ...inName],
    context.language,
  );

  const [empty, names] = [new Map<string, Set<number>>(), new Set<string>()];
  const documents: Filled['documents'] = [];
  for (const rows of inBatches(await readShaped(context, shape, ids), AT_ONCE)) {
    context.progress({ done: documents.length, total: ids.length, message: 'Filling documents' });
    const scopes = rows.map((row) =>
      scopeOf([{ row, number: 0 }], (tag) =>
        empty.set(tag, (empty.get(tag) ?? new Set<number>()).add(row.id)),
      ),
    );
    for (const [at, bytes] of (await engine.fill(template, scopes, signal)).entries()) {
      const [id = 0, scope = { values: {}, sections: {} }] = [rows[at]?.id, scopes[at]];
      documents.push({
        id,
        name: nameOf(pattern, scope, id, names) + template.name.slice(-5),
        bytes,
      });
    }
  }
  if (empty.size > 0) call.note(gapsIn([...empty.values()]));
  return {
    documents,
    empty: Object.fromEntries(
      [...empty].map(([tag, records]) => [`{${tag}}`, `in record ${idRanges([...records])}`]),
    ),
  };
}
