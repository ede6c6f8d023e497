import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const EXPECTED = [
  ['007', 'Кава, зерно', 1250.5, true, '2027-01-25', 'won', 'Дніпро Агро'],
  ['008', 'Tea', 3, false, undefined, 'lead', "O'Neill & Sons"],
];
export const HEADER = ['code', 'title', 'amount', 'isKey', 'expectedClose', 'stage', 'company'];
export const CLEAN = `${HEADER}\n007,"Кава, зерно",1250.5,true,2027-01-25,won,Дніпро Агро\n008,Tea,3,false,,lead,O'Neill & Sons\n`;

/** Gives a function that saves a file in a folder of its own. */
export const saverIn = (folder) => (name, content) => {
  const path = join(folder(), name);
  writeFileSync(path, content);
  return path;
};

/** The deals after the five seeded ones, in the shape of `EXPECTED`. */
export async function importedInto(tenant) {
  const fields = {
    code: true,
    title: true,
    amount: true,
    isKey: true,
    expectedClose: true,
    stage: { value: true },
    company: { name: true },
  };
  const rows = await tenant.rows('Deals', fields, [{ field: 'id', comparator: '>', value: 5 }]);
  return rows.map((row) => [
    row.code,
    row.title,
    row.amount,
    row.isKey,
    row.expectedClose?.slice(0, 10),
    row.stage?.value,
    row.company?.name,
  ]);
}
