import { hasCode, invalidArgument, unlessRefused } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import { forAgent, forPerson, type Remark } from '../../base/notices.js';
import { holdsEveryWord } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { getRow, readRows, type RowQuery } from '../../core/read/read-rows.js';
import {
  findReferences,
  pointingAt,
  type Reference,
  type Referrer,
} from '../../core/read/references.js';
import { findUser } from '../../core/read/related-records.js';
import { checklistsOf, IS_UNCLOSED, isHistory, unclosedIn } from '../../core/read/responsible.js';
import { inLanguage } from '../../core/read/titles.js';
import { where, type Filter } from '../../platform/filters.js';
import type { AutomationSummary } from '../../ports/automations.js';
import type { Row } from '../../ports/records-api.js';
import { offerCustomFields, repoint } from './repoint.js';

export interface HandOver {
  from: string;
  to: string;
  entity_names?: string[] | undefined;
  fields?: string[] | undefined;
  include_closed?: boolean | undefined;
}

type Duty = Referrer & { filters: Filter[]; count: number };
type HandedOver = { from: Row; to: Row; handed_over: Reference[]; left_alone: Reference[] };

const SHARED = ['Docs', 'Pages'];

function person(context: ReadContext, typed: string, what: string): Promise<Row> {
  const id = /^#?(\d{1,15})$/.exec(typed.trim())?.[1];
  return id === undefined
    ? findUser(context, typed, what)
    : getRow(context, 'Users', Number(id), { defaults: { fullName: true } });
}

/** The account of someone who has left may be deleted already. */
async function leaver(context: ReadContext, typed: string): Promise<Row> {
  try {
    return await person(context, typed, 'from');
  } catch (error) {
    const query: RowQuery = {
      defaults: { fullName: true, deletedAt: true },
      deletedScope: 'deleted',
    };
    const deleted = hasCode(error, 'not_found')
      ? await unlessRefused(readRows(context, 'Users', query))
      : undefined;
    const [only, ...others] = (deleted ?? []).filter(
      (user) => String(user.id) === typed || holdsEveryWord(textAt(user, 'fullName') ?? '', typed),
    );
    if (only && others.length === 0) return only;
    throw error;
  }
}

/** Nothing, for a field that tells of the past or grants access. Else the filters that leave closed work out. */
async function dutyFilters(
  context: ReadContext,
  { entity, slot }: Referrer,
  includesClosed: boolean,
): Promise<Filter[] | undefined> {
  const [checklists, summary] = [
    await unlessRefused(checklistsOf(context)),
    (await context.schemas.entities()).find(({ name }) => name === entity),
  ];
  const isWork =
    ['Tasks', 'Projects', checklists?.entity].includes(entity) ||
    summary?.isClientEntity ||
    slot.field.isClientField;
  if (!isWork || isHistory(slot) || entity.endsWith('Comments')) return undefined;
  if (includesClosed) return [];
  if (entity === checklists?.entity) return [where(`${checklists.toTask}.closedAt`, 'is null')];
  if (entity === 'Tasks') return [IS_UNCLOSED];
  return unclosedIn(await context.schemas.of(entity));
}

async function sharingWarnings(
  context: ReadContext,
  found: Referrer[],
  user: number,
): Promise<Remark[]> {
  const titles = new Set<string>();
  for (const one of found.filter(({ entity, slot }) => SHARED.includes(entity) && !isHistory(slot)))
    for (const row of await readRows(context, one.entity, {
      filters: pointingAt(one, [user]),
      defaults: { title: true },
    }))
      titles.add(`${quote(inLanguage(row.title, context.language))} (${one.entity} ${row.id})`);
  const names = listSome([...titles], 30);
  return titles.size === 0
    ? []
    : [
        forPerson(
          'left_out',
          `These stay shared with the person: ${names}.`,
          `Доступ цієї людини залишається до: ${names}.`,
        ),
      ];
}

function automationWarnings(automations: AutomationSummary[]): Remark[] {
  const names = listSome(
    automations.map(({ id, name }) => `${quote(name)} (${id})`),
    30,
  );
  return automations.length === 0
    ? []
    : [
        forPerson(
          'left_out',
          `These automations still name the person: ${names}.`,
          `Ці автоматизації й далі згадують цю людину: ${names}.`,
        ),
      ];
}

export async function planHandOver(
  context: PlanContext,
  args: HandOver,
): Promise<Plan<HandedOver>> {
  const [from, to] = [await leaver(context, args.from), await person(context, args.to, 'to')];
  if (from.id === to.id)
    throw invalidArgument('from and to are the same person.', 'Name two people.');
  const named =
    args.entity_names &&
    (await Promise.all(
      args.entity_names.map(async (name) => (await context.schemas.of(name)).name),
    ));
  const links = from.deletedAt == null ? {} : { includeDeletedRelations: true };
  const references = await findReferences(context, 'Users', [from.id], links);
  const isAsked = ({ entity, slot }: Referrer): boolean =>
    (named?.includes(entity) ?? true) && (args.fields?.includes(slot.field.name) ?? true);
  const stranger = args.fields?.find(
    (name) => !references.found.some(({ slot }) => slot.field.name === name),
  );
  if (stranger !== undefined)
    context.note(forAgent('empty', `No field ${quote(stranger)} names this person.`));
  const duties: Duty[] = [];
  const left_alone: Reference[] = [];
  for (const one of references.found) {
    const filters = isAsked(one)
      ? await dutyFilters(context, one, args.include_closed === true)
      : undefined;
    const count = filters
      ? await context.records.count(one.entity, {
          filters: [...pointingAt(one, [from.id]), ...filters],
          ...links,
        })
      : 0;
    if (filters && count > 0) duties.push({ ...one, filters, count });
    if (count < one.count)
      left_alone.push({ entity: one.entity, field: one.slot.name, count: one.count - count });
  }
  const lineOf = ({ entity, slot, count }: Duty): Reference => ({
    entity,
    field: slot.name,
    count,
  });
  const inWords = (lines: Reference[]): string[] =>
    lines.map(({ entity, field, count }) => `${entity}.${field}: ${count}`);
  const merge = { entity: 'Users', keep: to.id, merged: [from.id], ...links };
  return {
    target: {
      entity: duties[0]?.entity ?? 'Tasks',
      id: null,
      title: `${textAt(from, 'fullName') ?? from.id} → ${textAt(to, 'fullName') ?? to.id}`,
    },
    warnings: [
      ...automationWarnings(references.automations),
      ...(await sharingWarnings(context, references.found, from.id)),
      ...references.gaps,
    ],
    explain: () => ({
      summary: { handed_over: duties.map(lineOf), left_alone },
      details: { handed_over: inWords(duties.map(lineOf)), left_alone: inWords(left_alone) },
    }),
    resumable: true,
    isShownPastLimit: true,
    async *steps() {
      const handed_over: Reference[] = [];
      for (const duty of duties) {
        yield* offerCustomFields(context, duty, merge);
        handed_over.push({
          ...lineOf(duty),
          count: yield* repoint(context, duty, { ...merge, filters: duty.filters }),
        });
      }
      return { from, to, handed_over, left_alone };
    },
  };
}
