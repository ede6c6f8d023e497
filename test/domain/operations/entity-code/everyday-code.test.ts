import { expect, test } from '@jest/globals';
import { readApplication } from '../../../../src/adapters/driven/typescript-source/read-application.js';
import { judgeCode } from '../../../../src/domain/operations/entity-code/judge-code.js';
import { useFolders } from '../../../support/programs.js';
import {
  EXTENSION,
  LINE,
  MODULE,
  ORDER,
  SAMPLE_APP,
  SEEDS,
  STUB,
  VENDOR,
  writeTree,
} from '../../../support/sample-app.js';

const newFolder = useFolders();

const findingsIn = (files) =>
  judgeCode(readApplication(writeTree(newFolder(), files)), true).findings;
const codesIn = (files) => [...new Set(findingsIn(files).map(({ code }) => code))].sort();

function edited(file, from, to, ending = '') {
  expect(SAMPLE_APP[file]).toMatch(from);
  return { ...SAMPLE_APP, [file]: SAMPLE_APP[file].replace(from, () => to) + ending };
}

test.each([
  [`"now() + interval '1 day'"`, []],
  [`"(now() at time zone 'utc')"`, []],
  [`"interval '1 day'"`, []],
  [`"'0'::numeric(10, 2)"`, []],
  [`'CURRENT_DATE + 7'`, []],
  [`'public.next_code()'`, []],
  [`'LOCALTIMESTAMP'`, []],
  [`'1e3'`, []],
  [`'draft'`, ['E103']],
  [`'in progress'`, ['E103']],
  [`'Other (none)'`, ['E103']],
  [`'2024-01-31'`, ['E103']],
  [`'10:30'`, ['E103']],
  [`'{}'`, ['E103']],
  [`'[]'`, ['E103']],
  [`'-'`, ['E103']],
  [`''`, ['E103']],
  [`"'open"`, ['E103']],
  [`() => 'now()'`, ['E103']],
  ['OrderStatus.Draft', ['E103']],
  ['new Date()', ['W606']],
])('the default %s gives %j', (value, codes) => {
  expect(codesIn(edited(ORDER, `"'UAH'"`, value))).toEqual(codes);
});

test.each([
  [ORDER, "name: 'Orders'", 'name: NAME', "const NAME = 'Orders';", []],
  [ORDER, "name: 'Orders'", 'name: Names.Orders', "enum Names { Orders = 'Orders' }", []],
  [ORDER, "name: 'Orders'", 'name: NAME', "const NAME = 'Deals';", ['E110']],
  [ORDER, "name: 'Orders'", 'name: nameOf()', '', ['W606']],
  [ORDER, "name: 'Orders'", '...shared', '', ['W606']],
  [ORDER, "['number']", 'KEYS', "const KEYS = ['number'];", ['W606']],
  [ORDER, "importKeyFields: ['number']", '...shared', '', ['W606']],
  [ORDER, '(line) => line.owner', 'shared', '', ['W606']],
  [ORDER, '(line) => line.owner', "'owner'", '', []],
  [ORDER, '(line) => line.owner', "'id'", '', ['E111']],
  [LINE, "type: 'tabular-part'", 'type: sdk.EntityType.TabularPart', '', ['W606']],
  [LINE, "'owner', 'product'", "...OWNED, 'product'", '', ['W606']],
  [STUB, "{ name: 'Users', key: 'Users' }", 'USERS', '', ['W606']],
  [EXTENSION, "default: 'false'", '...shared', '', ['W606']],
  [VENDOR, 'nullable: false', 'nullable: OPTIONAL', 'const OPTIONAL = true;', ['W612']],
])('in %s, %s written as %s is read, or said to be unread', (file, from, to, ending, codes) => {
  expect(codesIn(edited(file, from, to, ending))).toEqual(codes);
});

test.each([
  ['Record<string, unknown>', '', ['W615']],
  ['Object', '', ['W615']],
  ['Loose', 'type Loose = any;', ['W615']],
  ['Maybe', 'type Maybe = Vendor | null;', []],
  ['Maybe<Vendor>', 'type Maybe<T> = T | null;', []],
  ['Many', 'type Many = Vendor[];', ['E115']],
  ['Loop', 'type Loop = Loop[];', ['W615']],
])('a relation typed %s %s gives %j', (type, ending, codes) => {
  expect(codesIn(edited(ORDER, 'vendor!: Vendor', `vendor!: ${type}`, ending))).toEqual(codes);
});

test.each(['@app/gone', '@acme/shared'])('a target in %s is said to be unread', (module) => {
  expect(codesIn(edited(ORDER, './user.stub.entity.js', module))).toEqual(['W624']);
});

test.each(['export default extra;', 'export { extra };', 'export { extra as moreVendors };'])(
  'a seed is checked when it leaves by %s',
  (ending) => {
    const seed = `const extra = { entity: Vendor, records: [{ id: 1 }] }; ${ending}`;
    expect(codesIn(edited(SEEDS, /$/, seed))).toEqual(['E201', 'E202', 'E302']);
  },
);

test.each([
  ['src/app.module.ts', "forRoot({ url: 'postgres://db/src/app', prefix: '/api' })"],
  ['src/app.module.ts', 'forRoot({ url: process.env.URL, retries: retries() })'],
  ['test/app.e2e-spec.ts', 'forFeature([User])'],
])('%s with %s does not hide an unregistered entity', (file, call) => {
  const other = `import { EntityModule } from '@suppa/sdk';
    import { User } from '../src/user.stub.entity'; EntityModule.${call};`;
  expect(codesIn({ ...edited(MODULE, '[User, ', '['), [file]: other })).toEqual(['E301']);
});

const FLAGS = SAMPLE_APP['tsconfig.json'];
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

test("from the top of a monorepo, each application's own tsconfig.json counts", () => {
  const app = edited(ORDER, './vendor.entity.js', '@app/vendor.entity');
  expect(codesIn({ 'tsconfig.json': '{}', ...under('apps/api', app) })).toEqual([]);
  const off = under('apps/api', { ...SAMPLE_APP, 'tsconfig.json': '{}' });
  expect(findingsIn({ 'tsconfig.json': FLAGS, ...off })[0]).toMatchObject({
    code: 'E501',
    message: expect.stringContaining('apps/api/tsconfig.json'),
  });
});

test.each([
  ['{"files": [], "references": [{"path": "./tsconfig.app.json"}]}', []],
  ['{"extends": "./tsconfig.app.json"}', []],
  ['{"extends": "@acme/not-installed"}', ['W624']],
])('the flags behind %s give %j', (config, codes) => {
  const files = { ...SAMPLE_APP, 'tsconfig.json': config, 'tsconfig.app.json': FLAGS };
  expect(codesIn(files)).toEqual(codes);
});
