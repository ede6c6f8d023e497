import type { Row } from '../store/table.js';
import { USER } from './people.js';
import type { Seeder } from './seeder.js';

const COMPANIES: [name: string, city: string][] = [
  ['Northwind Traders', 'London'],
  ['Карпатська кава', 'Львів'],
  ['Blue Harbor Logistics', 'Gdańsk'],
  ['Дніпро Агро', 'Дніпро'],
  ["O'Neill & Sons", 'Dublin'],
  ['Сонячна енергія', 'Одеса'],
];
const PRODUCTS = ['Licences', 'Support plan', 'Впровадження', 'Навчання', 'Audit'];
const OWNERS = [USER.olena, USER.ihor, USER.mariana, USER.annaMiller, USER.sean, null];
const PROBABILITIES = { lead: 10, proposal: 40, negotiation: 70, won: 100, lost: 0 };
const DEALS_WITH_ITEMS = 20;

/** A scrambled number that depends only on a row and a column, so a deal is the same at any size. */
function roll(id: number, column: number): number {
  const mixed = Math.imul(id * 31 + column, 0x9e3779b1);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return (again ^ (again >>> 13)) >>> 0;
}

function pick<T>(choices: readonly T[], id: number, column: number): T | null {
  return choices[roll(id, column) % choices.length] ?? null;
}

function seedLookups(seeder: Seeder): void {
  seeder.addEnum('Deals', 'Deals.stage', {
    lead: ['Lead', 'Лід'],
    proposal: ['Proposal', 'Пропозиція'],
    negotiation: ['Negotiation', 'Переговори'],
    won: ['Won', 'Виграно'],
    lost: ['Lost', 'Програно'],
  });
  seeder.addEnum('Deals', 'salesChannel', {
    web: ['Web', 'Сайт'],
    phone: ['Phone', 'Телефон'],
    partner: ['Partner', 'Партнер'],
  });
  COMPANIES.forEach(([name, city], index) => {
    seeder.add('Companies', {
      name,
      city,
      taxId: `0412770${index}`,
      email: `office${index + 1}@example.com`,
    });
  });
}

/** Rows are made in stored form and share their lists and dates, which keeps a large seed quick. */
function dealMaker(seeder: Seeder): (id: number) => Row {
  const stages = Object.entries(PROBABILITIES).map(([value, probability]) => ({
    id: seeder.enumValue('Deals.stage', value).id,
    probability,
    isClosed: value === 'won' || value === 'lost',
  }));
  const channelLists = [[], ['web'], ['phone'], ['partner'], ['web', 'phone']].map((values) =>
    values.map((value) => seeder.enumValue('salesChannel', value).id),
  );
  const tagLists = [[], [], ['backend'], ['терміново'], ['backend', 'frontend']].map((names) =>
    names.map((name) => seeder.named('Tags', name).id),
  );
  const days = (first: number): string[] =>
    Array.from({ length: 60 }, (_, index) => seeder.day(first + index, 12));
  const [opened, closed] = [days(-120), days(-60)];
  const expected = [null, ...days(-15).map((time) => time.slice(0, 10))];
  const companies = seeder.tenant.table('Companies').rows;
  const noFiles: number[] = [];

  return (id) => {
    const stage = pick(stages, id, 1);
    const company = pick(companies, id, 2);
    const createdAt = pick(opened, id, 3);
    const closedAt = stage?.isClosed ? pick(closed, id, 4) : null;
    return {
      id,
      createdAt,
      updatedAt: closedAt ?? createdAt,
      deletedAt: null,
      title: `${String(company?.name)}: ${String(pick(PRODUCTS, id, 5))} #${id}`,
      code: String(id).padStart(3, '0'),
      amount: id % 25 === 0 ? null : (50_000 + (roll(id, 6) % 9_950_000)) / 100,
      probability: stage?.probability ?? null,
      isKey: id % 7 === 0,
      stage: stage?.id ?? null,
      channels: pick(channelLists, id, 7),
      owner: pick(OWNERS, id, 8),
      company: company?.id ?? null,
      tags: pick(tagLists, id, 9),
      expectedClose: pick(expected, id, 10),
      closedAt,
      notes: id % 3 === 1 ? '<p>Wants a <strong>discount</strong> for paying upfront.</p>' : null,
      meta: id % 4 === 1 ? { source: 'import', score: id % 10 } : null,
      attachments: noFiles,
    };
  };
}

function seedDetails(seeder: Seeder, rows: number): void {
  for (let id = 1; id <= Math.min(rows, DEALS_WITH_ITEMS); id++) {
    seeder.add(
      'DealsItems',
      { owner: { id }, product: 'Licence', quantity: 5 * id, price: 120 },
      { daysAgo: 50 },
    );
    seeder.add(
      'DealsItems',
      { owner: { id }, product: 'Support', quantity: 12, price: 45.5 },
      { daysAgo: 50 },
    );
  }
  const first = { id: 1 };
  seeder.force('Deals', first, {
    tags: [seeder.named('Tags', 'терміново').id],
    attachments: [seeder.named('Files', 'Комерційна пропозиція.txt').id],
  });
  const comment = {
    owner: first,
    user: USER.ihor,
    content: '<p>Чекаємо на відповідь клієнта.</p>',
  };
  seeder.add('DealsComments', comment, { by: USER.ihor, daysAgo: 3 });
}

export function seedDeals(seeder: Seeder, rows: number): void {
  seedLookups(seeder);
  const makeDeal = dealMaker(seeder);
  seeder.tenant
    .table('Deals')
    .append(Array.from({ length: rows }, (_, index) => makeDeal(index + 1)));
  if (rows >= 1) seedDetails(seeder, rows);
}
