import { BLOCKS } from '../../platform/entity-names.js';
import type { Presentation, Section } from '../../ports/presentation.js';
import type { ReadContext } from '../call/call-context.js';
import { ROW_ACTIONS, type ChangedRow } from '../call/changed-row.js';
import type { Operation } from '../call/define-operation.js';
import type { Target } from '../call/plan.js';
import { totalOf } from '../change/change-set.js';
import { soleRowOf, type ShownChange } from '../change/proposal.js';
import { selectionWords } from './filter-words.js';
import { Labels } from './labels.js';
import { Lines } from './lines.js';
import { Values } from './values.js';
import { wordsIn, type Words } from './words.js';

function countWords(shown: ShownChange, labels: Labels, words: Words): string[] {
  const counts = { ...shown.counts, ...shown.skipped };
  const said = [...ROW_ACTIONS, 'unchanged' as const, 'refused' as const].flatMap((kind) =>
    counts[kind] ? `${words.counts[kind]}: ${counts[kind]}` : [],
  );
  const isPage = shown.rows.length > 0 && shown.rows.every(({ entity }) => entity === BLOCKS);
  const unit = isPage ? [labels.ofField('blocks', undefined)] : [];
  return said.length === 0 ? [] : [[...unit, ...said].join(' · ')];
}

async function subjectOf({ entity, id, title }: Target, labels: Labels): Promise<string> {
  const name = await labels.ofEntity(entity);
  const record = id === null ? name : `${name} #${id}`;
  return title === null || title === name || title === entity ? record : `${record}: ${title}`;
}

async function headingOf(
  row: ChangedRow,
  home: string,
  labels: Labels,
  words: Words,
): Promise<string> {
  const { action, entity, id, title, isSchema } = row;
  const name = [
    !isSchema && entity !== home && (await labels.ofEntity(entity)),
    id !== undefined && `#${id}`,
    title,
  ].filter(Boolean);
  const verb = action === 'update' && name.length > 0 ? undefined : words.counts[action];
  return [verb, name.join(' ')].filter(Boolean).join(': ');
}

/** A change as a person reads it. */
export async function present(
  context: ReadContext,
  { name, effect, structural }: Pick<Operation, 'name' | 'effect' | 'structural'>,
  shown: ShownChange,
): Promise<Presentation> {
  const words = wordsIn(context.language);
  const labels = new Labels(context, words);
  const values = new Values(labels, words, context.calendar.zone);
  const lines = new Lines(labels, values, words);
  const { target, rows, selection = { filters: [] }, details, warnings, undo } = shown;
  const [sole, total] = [soleRowOf(shown), totalOf(shown.counts)];
  const isSubject = (row: ChangedRow): boolean =>
    row === sole && (row.action === 'update' || row.action === 'create');
  async function sectionOf(row: ChangedRow): Promise<Section> {
    if (row.entity === BLOCKS) {
      // A block has no title, and its id is one that no person sees, so its text is labelled by what happens to it.
      const [text, ...rest] = await lines.of({ ...row, entity: undefined, isVerbatim: true });
      const label = words.counts[row.action];
      return { title: null, lines: text ? [{ ...text, label }, ...rest] : [] };
    }
    return {
      title: isSubject(row) ? null : await headingOf(row, target.entity, labels, words),
      lines: await lines.of({ ...row, entity: row.isSchema ? undefined : row.entity }),
    };
  }
  const sections: Section[] = [];
  for (const row of rows) sections.push(await sectionOf(row));
  const more = await lines.of({ after: details, isVerbatim: true });
  const where = await selectionWords({ labels, values, words }, target.entity, selection);
  // The id of a structure is one that no person sees, and a batch is named by its counts.
  const isUntitled = shown.selection !== undefined;
  const subject = {
    ...target,
    ...((structural || target.entity === BLOCKS) && { id: null }),
    ...(isUntitled && { title: null }),
  };
  return {
    language: words.language,
    action: words.action(name, effect === 'create' || effect === 'delete' ? effect : 'change'),
    subject: await subjectOf(subject, labels),
    tenant: context.tenant.alias,
    facts: [
      ...(shown.state ? [words.states[shown.state]] : []),
      ...where,
      ...(sole ? [] : countWords(shown, labels, words)),
      ...(total === 0 ? [words.nothingToDo] : []),
      ...(values.showedTime ? [words.timesIn(context.calendar.zone)] : []),
    ],
    sections: more.length > 0 ? [...sections, { title: null, lines: more }] : sections,
    ...(total > rows.length && {
      sample: { shown: rows.length, total, text: words.showing(rows.length, total) },
    }),
    warnings: undo === undefined ? warnings : [...warnings, undo],
  };
}
