import { text } from '../schema/field-specs.js';
import type { Row } from '../store/table.js';
import type { Seeder } from './seeder.js';

/** Sizes to which the seed is filled up. One below the seed's own changes nothing. */
export interface Sizes {
  entities?: number;
  users?: number;
  pages?: number;
}

const BLOCKS_ON_A_PAGE = 30;
const WORDS = (
  'budget client contract delivery estimate forecast invoice meeting order payment release review ' +
  'бюджет відвантаження договір замовлення звіт нарада оплата постачання рахунок склад'
).split(' ');

/** Ten common words, and a last one that no other page has. */
function sentence(page: number, block: number): string {
  const words = Array.from(
    { length: 10 },
    (_, at) => WORDS[(page + block * at + at * at) % WORDS.length],
  );
  return `<p>${words.join(' ')} <strong>ref${page}</strong></p>`;
}

/** Blocks are made in stored form, which keeps a large seed quick. */
function addPages(seeder: Seeder, count: number): void {
  const [pages, blocks] = [seeder.tenant.table('Pages'), seeder.tenant.table('PageBlocks')];
  if (pages.rows.length >= count) return;
  const doc = seeder.add('Docs', { title: 'Archive' });
  const model = seeder.find('PageBlocks', { type: 'text', parent: null });
  while (pages.rows.length < count) {
    const { id: page } = seeder.add('Pages', {
      doc,
      title: `Minutes ${pages.nextId}`,
      status: 'active',
    });
    const block = (_: unknown, at: number): Row => ({
      ...model,
      id: blocks.nextId + at,
      page,
      properties: { title: sentence(page, at), content: [] },
    });
    blocks.append(Array.from({ length: BLOCKS_ON_A_PAGE }, block));
  }
}

export function growSeed(seeder: Seeder, { entities = 0, users = 0, pages = 0 }: Sizes): void {
  const { tenant } = seeder;
  for (let at = tenant.entities.length + 1; at <= entities; at++) {
    const fields = [text('title'), text('code'), text('notes')];
    tenant.addEntity({
      name: `Register${at}`,
      title: null,
      initiator: 'client',
      titleField: 'title',
      fields,
    });
  }
  for (let at = tenant.table('Users').rows.length + 1; at <= users; at++)
    seeder.add('Users', { firstName: 'Employee', lastName: `No${at}`, position: 'Clerk' });
  addPages(seeder, pages);
}
