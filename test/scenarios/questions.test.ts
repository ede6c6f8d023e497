import { beforeEach, describe, expect, test } from '@jest/globals';
import { unzipSync, strFromU8 } from 'fflate';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import readExcelFile from 'read-excel-file/node';
import { changeIdIn, NOW, useTenant } from '../support/harness.js';
import { saverIn } from '../support/imported-deals.js';
import { useFolders } from '../support/programs.js';

// An operations manager's questions. Each answer is checked against the tenant's raw rows, in whole kopecks.

const folder = useFolders();
const save = saverIn(folder);
const DAY = 86_400_000;
const kyivDay = (time) => new Date(time).toLocaleDateString('sv', { timeZone: 'Europe/Kyiv' });
const sumOf = (deals) => deals.reduce((sum, { cents }) => sum + (cents ?? 0), 0) / 100;
const groupBy = (rows, keyOf) =>
  rows.reduce((all, row) => all.set(keyOf(row), [...(all.get(keyOf(row)) ?? []), row]), new Map());

describe.each([
  ['by default', []],
  ['under every dialect', ['all']],
])('%s', (_name, dialects) => {
  const tenant = useTenant({ dialects });
  const ask = (sql, more = {}) => tenant.ok('query', { sql, ...more });
  let deals;

  /** By id, since a dialect caps a page. */
  async function everyRow(entity, fields) {
    const all = [];
    for (let page = [{ id: 0 }]; page.length > 0; all.push(...page)) {
      const after = { field: 'id', comparator: '>', value: Number(page.at(-1).id) };
      page = [await tenant.rows(entity, fields, [after])].flat();
    }
    return all;
  }
  const readDeals = async () =>
    (
      await everyRow('Deals', {
        ...Object.fromEntries(
          ['code', 'amount', 'createdAt', 'expectedClose'].map((one) => [one, true]),
        ),
        stage: { value: true },
        owner: { id: true },
        company: { id: true },
      })
    ).map((deal) => ({
      ...deal,
      id: Number(deal.id),
      cents: deal.amount == null ? null : Math.round(deal.amount * 100),
      stage: deal.stage?.value,
      owner: deal.owner && Number(deal.owner.id),
      company: deal.company && Number(deal.company.id),
    }));
  beforeEach(async () => void (deals = await readDeals()));

  test('clients with no deal in 90 days', async () => {
    const [lapsed] = await tenant.insert('Companies', { name: 'Давній клієнт' }, { name: 'Новий' });
    const companies = await everyRow('Companies', {});
    const since = kyivDay(Date.parse(NOW) - 90 * DAY);
    const isRecent = (id) =>
      deals.some((one) => one.company === id && kyivDay(one.createdAt) >= since);
    const rows = await ask(`select id from Companies c where not exists (
      select 1 from Deals where company = c.id and createdAt >= date('now', '-90 days'))`);
    const expected = companies.map(({ id }) => Number(id)).filter((id) => !isRecent(id));
    expect(rows.map(({ id }) => id)).toEqual(expected);
    expect(expected).toContain(Number(lapsed));
  });

  test("each manager's top three", async () => {
    const rows = await ask(`select owner, id from (
      select owner, id, row_number() over (partition by owner order by amount desc, id) as place
      from Deals where owner is not null) where place <= 3 order by owner, place`);
    const owned = groupBy(
      deals.filter(({ owner }) => owner),
      ({ owner }) => owner,
    );
    const expected = [...owned]
      .sort(([a], [b]) => a - b)
      .flatMap(([, own]) => own.sort((a, b) => b.cents - a.cents).slice(0, 3));
    expect(rows).toEqual(expected.map(({ owner, id }) => ({ owner, id })));
    expect(rows.length).toBeGreaterThan(6);
  });

  test('win rate and share of revenue', async () => {
    const rows = await ask(
      `select u.id, round(100.0 * sum(stage = 'won') / count(*), 1) as rate,
        total(amount) filter (where stage = 'won') as revenue,
        round(100 * total(amount) filter (where stage = 'won') / sum(total(amount) filter (where stage = 'won')) over (), 2) as share
      from Deals join Users u on u.id = owner where stage in ('won', 'lost') group by u.id`,
    );
    const closed = deals.filter(({ stage, owner }) => owner && ['won', 'lost'].includes(stage));
    const won = closed.filter(({ stage }) => stage === 'won');
    const expected = [...groupBy(closed, ({ owner }) => owner)].map(([id, own]) => {
      const wins = own.filter((deal) => won.includes(deal));
      const share = Math.round((sumOf(wins) / sumOf(won)) * 10_000) / 100;
      return {
        id,
        rate: Math.round((wins.length / own.length) * 1000) / 10,
        revenue: sumOf(wins),
        share,
      };
    });
    expect(rows).toEqual(expected.sort((a, b) => a.id - b.id));
  });

  test('month over month, with the empty months', async () => {
    const rows = await ask(`with sales as (
        select m.value as month, total(amount) as sum from json_each(months('2026-01', 'now')) m
        left join Deals on strftime('%Y-%m', createdAt) = m.value group by 1)
      select month, sum, sum - lag(sum) over (order by month) as change from sales`);
    const months = Array.from({ length: 13 }, (_none, at) =>
      new Date(Date.UTC(2026, at)).toJSON().slice(0, 7),
    );
    const sums = months.map((month) =>
      sumOf(deals.filter((one) => kyivDay(one.createdAt).startsWith(month))),
    );
    expect(rows).toEqual(
      months.map((month, at) => ({
        month,
        sum: sums[at],
        change: at === 0 ? null : Math.round((sums[at] - sums[at - 1]) * 100) / 100,
      })),
    );
    expect(sums).toContain(0);
  });

  test('receivables by age', async () => {
    const stage = { id: Number((await tenant.rows('Deals', { stage: { id: true } }))[0].stage.id) };
    const owed = [0, 1, 30, 31, 60, 61, 400].map((days) => ({
      title: 'Борг',
      stage,
      amount: 1000.1 + days,
      expectedClose: kyivDay(Date.parse(NOW) - days * DAY),
    }));
    await tenant.insert('Deals', ...owed);
    deals = await readDeals();
    const rows =
      await ask(`select case when days <= 30 then '1-30' when days <= 60 then '31-60' else '61+' end as age,
        count(*) as deals, sum(amount) as due
      from (select amount, julianday(date('now')) - julianday(expectedClose) as days from Deals where stage <> 'lost')
      where days > 0 group by 1 order by 1`);
    const daysOf = (deal) =>
      (Date.parse(kyivDay(NOW)) - Date.parse(deal.expectedClose?.slice(0, 10))) / DAY;
    const late = deals.filter((deal) => deal.stage !== 'lost' && daysOf(deal) > 0);
    const ages = groupBy(late, (deal) =>
      daysOf(deal) <= 30 ? '1-30' : daysOf(deal) <= 60 ? '31-60' : '61+',
    );
    expect(rows).toEqual(
      ['1-30', '31-60', '61+'].map((age) => ({
        age,
        deals: ages.get(age).length,
        due: sumOf(ages.get(age)),
      })),
    );
  });

  test('a pivot with a median', async () => {
    const rows = await ask(`select company, median(iif(stage = 'won', amount, null)) as won,
      median(iif(stage = 'lost', amount, null)) as lost from Deals where company is not null group by 1`);
    function medianOf(own, stage) {
      const cents = own
        .flatMap((one) => (one.stage === stage ? (one.cents ?? []) : []))
        .sort((a, b) => a - b);
      return cents.length === 0
        ? null
        : (cents[(cents.length - 1) >> 1] + cents[cents.length >> 1]) / 200;
    }
    const expected = [
      ...groupBy(
        deals.filter(({ company }) => company),
        ({ company }) => company,
      ),
    ].map(([company, own]) => ({
      company,
      won: medianOf(own, 'won'),
      lost: medianOf(own, 'lost'),
    }));
    expect(rows).toEqual(expected.sort((a, b) => a.company - b.company));
  });

  test('a bank statement is reconciled, and what it pays is marked, and then undone', async () => {
    const [whole, inParts, short] = deals.filter(
      ({ stage, cents }) => stage === 'proposal' && cents,
    );
    const typed = (cents) => (cents / 100).toLocaleString('uk', { minimumFractionDigits: 2 });
    const payments = [
      [whole.code, whole.cents],
      [inParts.code, 10],
      [inParts.code, 20],
      [inParts.code, inParts.cents - 30],
      [short.code, short.cents - 1],
      ['0999', 500_000],
    ];
    const lines = [
      'Виписка за рахунком;;',
      'Період;01.01.2027;',
      '',
      'Дата;Рахунок;Сума, грн',
      ...payments.map(([code, cents], at) => `1${at}.01.2027;${code};${typed(cents)}`),
      `Разом;;${typed(payments.reduce((sum, [, cents]) => sum + cents, 0))}`,
    ];
    const files_json = { bank: save('виписка.csv', lines.join('\r\n')) };
    const paid = `with paid as (select Рахунок as code, sum("Сума, грн") as sum, max(Дата) as day from bank group by 1)`;
    expect(
      await ask(
        `${paid} select code, day, amount - sum as due from paid left join Deals using (code) order by day`,
        { files_json },
      ),
    ).toEqual([
      { code: whole.code, day: '2027-01-10', due: 0 },
      { code: inParts.code, day: '2027-01-13', due: 0 },
      { code: short.code, day: '2027-01-14', due: 0.01 },
      { code: '0999', day: '2027-01-15', due: null },
    ]);

    const sql = `${paid} select id, 'won' as stage from paid join Deals using (code) where sum = amount`;
    const change = { entity_name: 'Deals', sql, files_json };
    const { preview_id } = await tenant.ok('update_records', change);
    const { notes } = await tenant.call('update_records', { ...change, confirm: true, preview_id });
    expect(await readDeals()).toEqual(
      deals.map((deal) => ([whole, inParts].includes(deal) ? { ...deal, stage: 'won' } : deal)),
    );
    await tenant.applied('undo', { change_id: changeIdIn(notes), confirm: true });
    expect(await readDeals()).toEqual(deals);
  });

  test('a report of four sheets, from one reading, opens in another library', async () => {
    const [output_path, agent] = [
      join(folder(), 'звіт.xlsx'),
      await tenant.connect({ SUPPA_LANG: 'uk' }),
    ];
    const sheets_json = [
      {
        name: 'За етапами',
        sql: 'select stage, count(*) as Угод, sum(amount) as Сума from Deals group by 1 order by 1',
        totals: ['Угод', 'Сума'],
      },
      {
        name: "Об'єкти & угоди",
        sql: 'select code, amount, expectedClose, isKey from Deals order by id',
      },
      {
        name: 'Текст',
        sql: "select '=1+1' as a, '0042' as b, '<b>&_x0041_' as c, '2027-02-30' as d",
      },
      { name: 'Порожній', sql: 'select title, amount from Deals where 0', totals: ['amount'] },
    ];
    tenant.requests.length = 0;
    await agent.ok('export_report', { output_path, sheets_json });
    const firstPages = tenant.requests.filter(
      ({ path, body }) =>
        /Deals\/(search|select)/.test(path) &&
        body.fields?.amount &&
        !JSON.stringify(body).includes('">"'),
    );
    expect(firstPages.length).toBe(1);

    const [stages, all, text, empty] = await readExcelFile(output_path);
    expect([stages, all, text, empty].map(({ sheet }) => sheet)).toEqual(
      sheets_json.map(({ name }) => name),
    );
    const leads = deals.filter(({ stage }) => stage === 'lead');
    expect([...stages.data.slice(0, 2), stages.data.at(-1)]).toEqual([
      ['Етап', 'Угод', 'Сума'],
      ['Лід', leads.length, sumOf(leads)],
      ['Разом', deals.length, sumOf(deals)],
    ]);
    const [{ code, cents, expectedClose }] = deals;
    expect(all.data.slice(0, 2)).toEqual([
      ['Код', 'Сума', 'Очікуване закриття', 'Ключова угода'],
      [code, cents / 100, new Date(expectedClose.slice(0, 10)), 'Ні'],
    ]);
    expect(all.data.length).toBe(deals.length + 1);
    expect(text.data[1]).toEqual([
      '=1+1',
      '0042',
      expect.stringMatching(/^<b>&_(x005F_)?x0041_$/),
      '2027-02-30',
    ]);
    expect(empty.data).toEqual([
      ['Назва', 'Сума'],
      ['Разом', 0],
    ]);
    const parts = unzipSync(readFileSync(output_path));
    expect(strFromU8(parts['xl/worksheets/sheet1.xml'])).toMatch(
      /state="frozen".*SUBTOTAL\(109,C2:C6\).*autoFilter ref="A1:C6"/,
    );
    expect(strFromU8(parts['xl/styles.xml'])).toContain('formatCode="#,##0.00"');
  });
});
