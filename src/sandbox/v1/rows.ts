type V1Row = Record<string, unknown>;

const idOf = (kind: number, at: number): string => `0000000${kind}-0000-4000-8000-00000000000${at}`;
const [partner, contract, task, act] = [idOf(1, 1), idOf(2, 1), idOf(4, 1), idOf(5, 1)];

// Assumed, since no client shows them: a relation is an id or an object with one, an enum is its
// value's name or id, and a tabular row names its record in `owner`.
/** By the entity's name. A prop that a row lacks is null. */
export const V1_ROWS = new Map<string, V1Row[]>([
  ['Користувачі', [{ id: idOf(6, 1), full_name: 'Колишній Працівник' }]],
  [
    'Partners',
    [
      { id: partner, name: 'Волинь Буд', regions: ['North', 'West'] },
      { id: idOf(1, 2), name: 'Волинь Буд', regions: [] },
    ],
  ],
  [
    'Договори',
    [
      {
        id: contract,
        number: 'Д-1',
        total: 1250.5,
        is_signed: true,
        starts_on: '2024-03-01',
        signed_at: '2024-02-20T09:30:00.000Z',
        currency: 'UAH',
        status: '9b2f4e68-d713-40c5-86ea-3c5d7f1a2b01',
        partner: { id: partner, name: 'Волинь Буд' },
        manager: { id: idOf(6, 1) },
      },
      { id: idOf(2, 2), number: 'Д-2', status: { name: 'Архів' }, partner: idOf(1, 2) },
    ],
  ],
  [
    'Графік платежів',
    [
      { id: idOf(3, 1), owner: contract, due_on: '2024-04-01', amount: 600 },
      { id: idOf(3, 2), owner: contract, due_on: '2024-05-01', amount: 650.5 },
    ],
  ],
  ['Завдання', [{ id: task, name: 'Підписати акт', act: { id: act } }]],
  [
    'Акти виконаних робіт за договорами підряду',
    [{ id: act, 'Номер акта': 'А-1', place: [50.7, 25.3], task: { id: task } }],
  ],
]);
