import type { Seeder } from './seeder.js';

export function seedFiles(seeder: Seeder): void {
  seeder.addFile(
    'olena.svg',
    'image/svg+xml',
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>',
  );
  seeder.addFile('redesign-brief.md', 'text/markdown', '# Brief\n\nA faster, calmer home page.\n');
  seeder.addFile('Комерційна пропозиція.txt', 'text/plain', 'Впровадження CRM: 40 ліцензій.\n');
  seeder.addFile('price-list.csv', 'text/csv', 'product,price\nLicence,120\nSupport,45.5\n');
}
