import { invalidArgument, SuppaError } from '../../base/errors.js';
import { isJsonObject, omitKeys, textAt, type Json, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { someText } from '../../core/call/argument-types.js';
import type { FileContext, ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { recordProjection } from '../../core/read/default-projection.js';
import { hiddenFromKey } from '../../core/read/explain-empty.js';
import { linkTo, readLink } from '../../core/read/links.js';
import { findRow, getRow } from '../../core/read/read-rows.js';
import { inLanguage, titleOf } from '../../core/read/titles.js';
import { charsFitting } from '../../core/trimming/fit-answer.js';
import { isHtmlText } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import { mergeProjections } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import { ARCHIVING, isArchived } from '../docs/doc-shapes.js';
import { readBlocks } from '../docs/page-content.js';
import { attachedIn, FILE_NAME, holdsFiles } from '../files/file-fields.js';
import { commentsOn, kindOf, readSources, refOf } from './sources.js';

const LATEST_COMMENTS = 30;

type Fetched = {
  id: string;
  title: string;
  text: string;
  url: ReturnType<typeof linkTo>;
  metadata: JsonObject;
};

async function locate(
  context: ReadContext,
  typed: string,
): Promise<{ entity: string; id: number }> {
  const [, entity, id] = /^([\p{L}\p{N}_]{1,100}):(\d{1,15})$/u.exec(typed) ?? [];
  const known = entity ? { entity, id: Number(id) } : readLink(context, typed);
  if (known) return known;
  const [, number, code] = /^(?:#?(\d{1,9})|([\p{L}\p{N}_-]{1,50}))$/u.exec(typed) ?? [];
  if (!number && !code)
    throw invalidArgument(
      `${quote(typed)} is not an id, nor a link that the profile of this tenant has a pattern for.`,
      'Give an id from search, such as Tasks:12, or set links in the profile.',
    );
  const filter = number ? where('shortID', '=', Number(number)) : where('shortUID', '=', code);
  const task = await findRow(context, 'Tasks', { filters: [filter], defaults: {} });
  if (task) return { entity: 'Tasks', id: task.id };
  throw new SuppaError(
    'not_found',
    `No task has the short id ${quote(typed)}.`,
    (await hiddenFromKey(context, 'Tasks')) ??
      "A record's own id follows its entity, as in Tasks:12.",
  );
}

/** A relation reads as its label. */
function plain(value: Json | undefined, language: string): string {
  if (Array.isArray(value)) return value.map((one) => plain(one, language)).join(', ');
  if (!isJsonObject(value)) return String(value ?? '');
  const [label = value.id, ...others] = Object.values(omitKeys(value, ['id']));
  return (
    inLanguage(value, language) ??
    (others.length > 0 ? JSON.stringify(value) : plain(label, language))
  );
}

async function commentSections(
  context: ReadContext,
  entity: string,
  id: number,
): Promise<string[]> {
  const { htmlToMarkdown } = await import('./html-to-markdown.js');
  const comments = await commentsOn(
    context,
    entity,
    { filters: [where('owner.id', '=', id)] },
    LATEST_COMMENTS + 1,
  );
  if (comments.length > LATEST_COMMENTS)
    context.note(forAgent('more_rows', 'It has older comments: get_comments reads them.'));
  return comments
    .slice(0, LATEST_COMMENTS)
    .map(
      ({ row }) =>
        `## Comment by ${plain(row.user, context.language)}, ${plain(row.createdAt, context.language)}\n\n${htmlToMarkdown(textAt(row, 'content') ?? '')}`,
    );
}

async function pageText(context: ReadContext, id: number): Promise<string> {
  const { blocksToMarkdown } = await import('../docs/markdown/blocks-to-markdown.js');
  return blocksToMarkdown(await readBlocks(context, id));
}

async function fieldList(
  { language }: ReadContext,
  schema: EntitySchema,
  row: Row,
): Promise<string> {
  const { htmlToMarkdown } = await import('./html-to-markdown.js');
  const lines = schema.fields.flatMap((field) => {
    const files = holdsFiles(field) ? attachedIn(row[field.name]) : undefined;
    const text =
      files?.map(({ id, fileName }) => `${fileName} (${refOf('Files', id)})`).join(', ') ??
      plain(row[field.name], language);
    if (text === '' || (field.name === 'plainDescription' && row.htmlDescription)) return [];
    const shown = isHtmlText(field) ? htmlToMarkdown(text) : text;
    return `- ${inLanguage(field.title, language) ?? field.name}: ${shown.replaceAll('\n', '\n  ')}`;
  });
  return lines.join('\n');
}

/** Of an answer's characters, with room for those that JSON escapes. */
const SHARE_FOR_FILE = 0.7;

async function fetchFile(context: FileContext, id: number): Promise<Fetched> {
  const { documentMarkdown } = await import('../documents/document-markdown.js');
  const { name, markdown } = await documentMarkdown(context, { file_id: id });
  const text = markdown.slice(
    0,
    charsFitting(markdown, (context.limits.maxChars ?? Infinity) * SHARE_FOR_FILE),
  );
  if (text.length < markdown.length)
    context.note(
      forAgent(
        'more_rows',
        `The file goes on: call read_file with file_id=${id} and offset=${text.length}.`,
      ),
    );
  const metadata = { kind: 'file', entity_name: 'Files', record_id: id };
  return { id: refOf('Files', id), title: name, text, url: linkTo(context, 'Files', id), metadata };
}

export const fetchItem = defineOperation({
  name: 'fetch',
  summary: 'Read a task, page, record or file as Markdown.',
  keywords: 'link url short id open посилання відкрити',
  toolset: 'find',
  effect: 'read',
  example: { id: 'Tasks:1' },
  input: { id: someText.max(2000).describe("An id from search, a link, or a task's short id") },
  async run(args, context): Promise<Fetched> {
    const { entity, id } = await locate(context, args.id.trim());
    if (entity === 'Files') return fetchFile(context, id);
    const schema = await context.schemas.of(entity);
    const isPage = entity === 'Pages';
    const files = schema.fields.filter(holdsFiles);
    const whole = mergeProjections(
      await recordProjection(context, schema),
      Object.fromEntries(files.map(({ name }) => [name, FILE_NAME])),
    );
    const defaults = isPage ? mergeProjections(whole, ARCHIVING) : whole;
    const row = await getRow(context, entity, id, { defaults });
    const body = await (isPage ? pageText(context, id) : fieldList(context, schema, row));
    const sections = await readSources(context, [
      [entity, () => Promise.resolve([body])],
      ['comments', () => commentSections(context, entity, id)],
    ]);
    return {
      id: refOf(entity, id),
      title: titleOf(row, schema, context.language) ?? refOf(entity, id),
      text: sections.join('\n\n'),
      url: linkTo(context, entity, id),
      metadata: {
        kind: kindOf(entity),
        entity_name: entity,
        record_id: id,
        updatedAt: row.updatedAt,
        ...(isPage && isArchived(row) && { archived: true }),
      },
    };
  },
});
