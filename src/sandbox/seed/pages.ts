import type { Values } from '../store/table.js';
import { USER } from './people.js';
import type { Reference, Seeder } from './seeder.js';

interface SeedBlock {
  type: string;
  properties: Values;
  children?: SeedBlock[];
  file?: string;
  isDeleted?: boolean;
}

function block(type: string, html = '', extra: Values = {}): SeedBlock {
  return { type, properties: { title: `<p>${html}</p>`, content: [], ...extra } };
}

function table(cells: string[][]): SeedBlock {
  const columnId = (index: number): string => `colmn00${index}`;
  const columns = (cells[0] ?? []).map((_, index) => ({ id: columnId(index), width: 180 }));
  const rows = cells.map((row, rowIndex) => ({
    id: `row0000${rowIndex}`,
    cells: row.map((text, index) => ({ columnId: columnId(index), content: `<p>${text}</p>` })),
  }));
  return block('table', '', { title: '', table: { columns, headerRow: true, rows } });
}

const ONBOARDING: SeedBlock[] = [
  block('head1', 'Welcome'),
  block(
    'text',
    'Read this <strong>first</strong>, then see the <a href="https://example.com/wiki">wiki</a>.',
  ),
  block('head2', 'Your first day'),
  {
    ...block('bulletList', 'Get your equipment'),
    children: [block('bulletList', 'Laptop'), block('bulletList', 'Badge')],
  },
  block('bulletList', 'Meet the team'),
  block('numberedList', 'Sign in'),
  block('numberedList', 'Set up <em>two-factor</em> authentication'),
  block('checkList', 'Sign the contract', { checked: true }),
  block('checkList', 'Book an intro call', { checked: false }),
  block('quote', 'Ask early, ask often.'),
  block('callout', 'The office opens at 9:00.'),
  block('divider'),
  block('head3', 'Tools'),
  block('code', '', { title: 'if (a < b && ready) {\n  start();\n}', language: 'javascript' }),
  table([
    ['Team', 'Lead'],
    ['Engineering', 'Sean McDonald'],
    ['Sales', 'Ігор Мельник'],
  ]),
  {
    ...block('toggle', 'Office network'),
    children: [
      block('text', 'Ask at the front desk.'),
      { ...block('text', 'The old network is switched off.'), isDeleted: true },
    ],
  },
];

const RESOURCES: SeedBlock[] = [
  block('banner', 'Everything in one place'),
  {
    ...block('column_list'),
    children: [block('text', 'Left column'), block('text', 'Right column')],
  },
  block('embed', '', { embed_url: 'https://example.com/roadmap' }),
  block('youtube', '', { youtube_url: 'https://video.example/watch?v=intro' }),
  block('links', 'Status page', { url: 'https://example.com/status' }),
  { ...block('attachment', 'Price list'), file: 'price-list.csv' },
  block('page', 'Onboarding'),
];

const SALES_SCRIPT: SeedBlock[] = [
  block('head1', 'Перший дзвінок'),
  block('text', 'Привітайтеся та <u>назвіть компанію</u>.'),
  block('numberedList', "З'ясуйте потребу"),
  block('numberedList', 'Домовтеся про зустріч'),
];

function addBlocks(
  seeder: Seeder,
  page: Reference,
  parent: Reference | null,
  blocks: SeedBlock[],
): void {
  for (const { type, properties, children = [], file, isDeleted } of blocks) {
    const attachments = file === undefined ? [] : [seeder.named('Files', file)];
    const format = { block_color: type === 'callout' ? 'yellow' : '' };
    const added = seeder.add('PageBlocks', { page, parent, type, properties, format, attachments });
    if (isDeleted) seeder.force('PageBlocks', added, { deletedAt: seeder.day(-30) });
    addBlocks(seeder, page, added, children);
  }
}

export function seedPages(seeder: Seeder): void {
  const addPage = (values: Values, blocks: SeedBlock[]): Reference => {
    const page = seeder.add('Pages', { status: 'active', shouldBeIndexed: true, ...values });
    addBlocks(seeder, page, null, blocks);
    return page;
  };

  const handbook = seeder.add('Docs', {
    title: 'Company Handbook',
    description: '<p>How we work</p>',
    icon: { icon: 'book', color: '#3b82f6' },
    isPublic: true,
    adminUsers: [{ id: USER.olena }],
    editGroups: [seeder.named('UserGroups', 'Engineering')],
  });
  const onboarding = addPage({ doc: handbook, title: 'Onboarding', icon: 'rocket' }, ONBOARDING);
  addPage({ doc: handbook, parent: onboarding, title: 'Resources' }, RESOURCES);
  addPage({ doc: handbook, title: 'Holidays', status: 'draft' }, []);

  const sales = seeder.add(
    'Docs',
    { title: 'База знань продажів', viewUsers: [{ id: USER.olena }] },
    { by: USER.ihor },
  );
  addPage({ doc: sales, title: 'Скрипт дзвінка' }, SALES_SCRIPT);
}
