import { unlessRefused } from '../../base/errors.js';
import { isEnum } from '../../platform/field-kinds.js';
import type { Legend, LegendColumn } from '../../ports/presentation.js';
import type { ReadContext } from '../call/call-context.js';
import type { Selection } from '../call/plan.js';
import { enumTitles } from '../read/enum-values.js';
import { decimalPlacesOf } from '../write/same-value.js';
import { follow, selectionWords } from './filter-words.js';
import { Labels } from './labels.js';
import { Values } from './values.js';
import { wordsIn } from './words.js';

async function columnOf(
  context: ReadContext,
  labels: Labels,
  entity: string,
  path: string,
): Promise<LegendColumn> {
  const { label: title, field } = await follow(labels, entity, path);
  if (field?.type === 'numeric') return { title, decimals: decimalPlacesOf(field) };
  if (!field || !isEnum(field)) return { title };
  const titles = await unlessRefused(enumTitles(context, field));
  return { title, values: Object.fromEntries(titles ?? []) };
}

/** `paths` has the field behind each key of the chart's rows. */
export async function legendOf(
  context: ReadContext,
  entity: string,
  selection: Selection,
  paths: { key: string; path: string }[],
): Promise<Legend> {
  const words = wordsIn(context.language);
  const labels = new Labels(context, words);
  const values = new Values(labels, words, context.calendar.zone);
  const columns = paths.map(
    async ({ key, path }) => [key, await columnOf(context, labels, entity, path)] as const,
  );
  return {
    subject: await labels.ofEntity(entity),
    filter: await selectionWords({ labels, values, words }, entity, selection),
    columns: Object.fromEntries(await Promise.all(columns)),
  };
}
