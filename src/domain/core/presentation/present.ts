import type { JsonObject } from '../../base/json.js';
import type { Presentation, Section } from '../../ports/presentation.js';
import type { CallContext } from '../call/call-context.js';
import type { Operation } from '../call/define-operation.js';
import { FATES, type Item, type Outline } from '../call/outline.js';
import type { Plan, Target } from '../call/plan.js';
import type { Proposal } from '../call/preview.js';
import { selectionWords } from './filter-words.js';
import { Labels } from './labels.js';
import { Lines } from './lines.js';
import { MOST_ITEMS, outlineOf } from './plan-outline.js';
import { Values } from './values.js';
import { wordsIn, type Words } from './words.js';

function countWords({ counts = {}, counted }: Outline, labels: Labels, words: Words): string[] {
  const said = FATES.flatMap((fate) =>
    counts[fate] ? [`${words.fates[fate]}: ${counts[fate]}`] : [],
  );
  const unit = counted === undefined ? [] : [labels.ofField(counted, undefined)];
  return said.length === 0 ? [] : [[...unit, ...said].join(' · ')];
}

async function subjectOf({ entity, id, title }: Target, labels: Labels): Promise<string> {
  const name = await labels.ofEntity(entity);
  const record = id === null ? name : `${name} #${id}`;
  return title === null || title === name || title === entity ? record : `${record}: ${title}`;
}

async function headingOf(
  { entity, id, title, fate }: Item,
  home: string,
  labels: Labels,
  words: Words,
): Promise<string | null> {
  const isRecord = entity !== undefined && id !== undefined;
  const scope = fate === 'restore' ? 'deleted' : undefined;
  const [found] =
    isRecord && title === undefined ? await labels.ofRecords(entity, [id], scope) : [title];
  const name = [
    entity !== undefined && entity !== home && (await labels.ofEntity(entity)),
    id !== undefined && `#${id}`,
    found,
  ].filter(Boolean);
  return [fate && words.fates[fate], name.join(' ')].filter(Boolean).join(': ') || null;
}

/** A plan as a person reads it. It may take requests, for the titles that the plan lacks. */
export async function present(
  plan: Plan,
  proposal: Proposal,
  { operation, context, args }: { operation: Operation; context: CallContext; args: JsonObject },
): Promise<Presentation> {
  const [words, { target }] = [wordsIn(context.language), plan];
  const labels = new Labels(context, words);
  const values = new Values(labels, words, context.calendar.zone);
  const lines = new Lines(labels, values, words);
  const outline = await outlineOf(plan, proposal.proposed_changes, args);
  const { selection = { filters: [] }, items, total = items.length, details = {} } = outline;
  const shown = items.slice(0, MOST_ITEMS);

  const isSubject = ({ entity, id, fate }: Item): boolean =>
    total === 1 && entity === target.entity && id === target.id && fate === undefined;
  const sections: Section[] = [];
  // One after another, so that a title which several share is read once.
  for (const item of [...shown, { after: details, isVerbatim: true }])
    sections.push({
      title: isSubject(item) ? null : await headingOf(item, target.entity, labels, words),
      lines: await lines.of(item),
    });
  const where = await selectionWords({ labels, values, words }, target.entity, selection);
  const { name, effect, structural } = operation;
  return {
    language: words.language,
    action: words.action(name, effect === 'create' || effect === 'delete' ? effect : 'change'),
    subject:
      plan.subject ??
      (await subjectOf(
        // The id of a structure is one that no person sees, and a batch is named by its counts.
        {
          ...target,
          ...(structural && { id: null }),
          ...(plan.outline && outline.selection && { title: null }),
        },
        labels,
      )),
    tenant: context.tenant.alias,
    facts: [
      ...where,
      ...countWords(outline, labels, words),
      ...(total > shown.length ? [words.showing(shown.length, total)] : []),
      ...(values.showedTime ? [words.timesIn(context.calendar.zone)] : []),
    ],
    sections: sections.filter((section) => section.title !== null || section.lines.length > 0),
    warnings: [...(proposal.warnings ?? []), ...(proposal.undo ? [proposal.undo] : [])],
  };
}
