import type { Seeder } from './seeder.js';

/** The ids that the people below get. */
export const USER = {
  olena: 1,
  taras: 2,
  annaMiller: 3,
  annaBondar: 4,
  ihor: 5,
  mariana: 6,
  sean: 7,
  andriiDeveloper: 8,
  andriiAccountant: 9,
} as const;

// Namesakes, an apostrophe and an inner capital are here to test how a client finds people.
const PEOPLE: [firstName: string, lastName: string, position: string, role: string][] = [
  ['Олена', 'Коваль', 'Керівниця проєктів', 'Administrator'],
  ['Taras', 'Shevchuk', 'Backend Developer', 'Employee'],
  ['Anna', 'Miller', 'Product Designer', 'Employee'],
  ['Anna', 'Bondar', 'QA Engineer', 'Employee'],
  ['Ігор', 'Мельник', 'Керівник відділу продажів', 'Manager'],
  ["Мар'яна", 'Гнатюк', 'Маркетологиня', 'Employee'],
  ['Sean', 'McDonald', 'Site Reliability Engineer', 'Manager'],
  ['Андрій', 'Бойко', 'Frontend Developer', 'Employee'],
  ['Андрій', 'Бойко', 'Бухгалтер', 'Employee'],
];

const GROUPS = {
  Engineering: [USER.taras, USER.annaBondar, USER.sean, USER.andriiDeveloper],
  'Відділ продажів': [USER.ihor, USER.mariana],
};

export function seedPeople(seeder: Seeder): void {
  for (const name of ['Administrator', 'Manager', 'Employee']) seeder.add('Roles', { name });
  for (const [firstName, lastName, position, role] of PEOPLE) {
    seeder.add('Users', { firstName, lastName, position, roles: [seeder.named('Roles', role)] });
  }
  seeder.force('Users', { id: USER.olena }, { avatar: seeder.named('Files', 'olena.svg').id });
  for (const [title, members] of Object.entries(GROUPS)) {
    seeder.add('UserGroups', { title, users: members.map((id) => ({ id })) });
  }
}
