import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { RULES } from '../../../../src/domain/operations/entity-code/judge-code.js';
import { V1_RELATIONS, V1_TYPES } from '../../../../src/domain/operations/migration/type-map.js';
import { connect } from '../../../support/harness.js';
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

const TYPINGS = {
  'node_modules/@suppa/sdk/index.d.ts': `
    declare enum FieldType { Text = 'text', Flag = 'boolean' }
    interface Named { name?: string; key?: string }
    export declare function Entity(options?: Named & { title?: object; type?: string; relationEntityName?: string; importKeyFields?: string[] }): ClassDecorator;
    export declare function Column(options: { type: FieldType; nullable?: boolean; unique?: boolean; default?: string }): PropertyDecorator;`,
};

async function validate(files, args = {}) {
  const agent = await connect({ SUPPA_BASE_URL: 'http://127.0.0.1:9' });
  const { text } = await agent.client
    .callTool({
      name: 'suppa_validate_entity_code',
      arguments: { app_root: writeTree(newFolder(), files), ...args },
    })
    .then(({ content }) => content[0]);
  return args.report === 'text' ? text : JSON.parse(text);
}

const edited = (file, from, to, more = {}) => ({
  ...SAMPLE_APP,
  [file]: SAMPLE_APP[file].replace(from, to),
  ...more,
});

/** One slip for each rule. The application without it is that rule's passing example. */
const SLIPS = {
  E100: [VENDOR, 'code!: string;', 'code!: ;'],
  E101: [ORDER, "name: 'Orders'", "name: 'Orders', titel: 'x'", TYPINGS],
  E102: [VENDOR, 'unique', 'uniq', TYPINGS],
  E103: [ORDER, `"'UAH'"`, "'UAH'"],
  E104: [VENDOR, '@Column(', '@Column() @Column('],
  E105: [ORDER, '() => Vendor', 'Vendor'],
  E106: [ORDER, /, \(line\) => line.owner/, ''],
  E107: [VENDOR, "'text'", "'varchar'", TYPINGS],
  E108: [LINE, "relationEntityName: 'Orders',", ''],
  E109: [LINE, 'owner!', 'parent!'],
  E110: [LINE, "'Orders'", "'Vendors'"],
  E111: [ORDER, 'line.owner', 'line.id'],
  E114: [ORDER, 'vendor!: Vendor', 'vendor'],
  E115: [ORDER, 'OrderLine[]', 'OrderLine'],
  E116: [STUB, /@Entity.*/, ''],
  E117: [STUB, '{}', '{ @Column() age!: number; }'],
  E118: [EXTENSION, '@ManyToOne', '@OneToMany'],
  E119: [EXTENSION, 'nullable', 'primary: true, nullable'],
  E120: [EXTENSION, ", default: 'false'", ''],
  E121: [EXTENSION, "['isBillable']", "['isBillable', 'title']"],
  E122: [VENDOR, "name: 'Vendors'", `name: '${'V'.repeat(36)}'`],
  E123: [VENDOR, "name: 'Vendors'", "name: 'Orders'"],
  E124: [VENDOR, "['code']", "['kode']"],
  E125: [ORDER, "'text', default", "'integer', default"],
  E126: [VENDOR, 'code!: string', 'code!: number'],
  E204: [SEEDS, "code: 'own' }]", "code: 'own', colour: 'red' }]"],
  E205: [SEEDS, 'number:', "status: 'Draft', number:"],
  E206: [SEEDS, "{ code: 'own' }]", "{ code: 'own' }, { code: 'own' }]"],
  E201: [SEEDS, "number: 'SAMPLE',", ''],
  E202: [SEEDS, 'number:', 'id: 1, number:'],
  E203: [SEEDS, "vendor: { code: 'own' }", 'vendor: { id: 3 }'],
  E301: [MODULE, '[User, ', '['],
  E302: [MODULE, '[vendorSeed, ', '['],
  E303: [MODULE, '[vendorSeed, orderSeed]', '[orderSeed, vendorSeed]'],
  E501: ['tsconfig.json', 'Metadata": true', 'Metadata": false'],
  E502: [MODULE, 'seeds:', "autoload: 'src/**/*.entity.ts', seeds:"],
  W601: [VENDOR, 'unique', 'uniq'],
  W602: [VENDOR, "'text'", "'varchar'"],
  W606: [VENDOR, 'unique: true', '...shared'],
  W607: [LINE, "'owner', 'product'", "'product', 'owner'"],
  W609: [LINE, '() => Order', '() => Order, (order) => order.lines'],
  W610: [ORDER, 'vendor!: Vendor', 'vendor!: User'],
  W611: [ORDER, 'Draft =', 'DRAFT ='],
  W612: [VENDOR, 'nullable: false', 'nullable: true'],
  W613: [ORDER, '() => OrderStatus', "() => OrderStatus, { name: 'status' }"],
  W615: [ORDER, 'vendor!: Vendor', 'vendor!: any'],
  W616: [
    STUB,
    /$/,
    "@Entity({ name: 'Tags', key: 'Tags' }) export class Tag extends SystemBaseEntity {}",
  ],
  W617: [VENDOR, /extends BaseEntity \{[^]*/, 'extends SystemBaseEntity {}'],
  W618: [EXTENSION, "name: 'Tasks'", "name: 'Tasks', comments: true"],
  W619: [STUB, ", key: 'Users'", ''],
  W620: [ORDER, '() => Vendor', "'Vendors'"],
  W624: [ORDER, './vendor.entity.js', './gone.js'],
};

test.each([[{}], [TYPINGS]])("the skill's examples give no finding (%#)", async (more) => {
  expect(await validate({ ...SAMPLE_APP, ...more })).toEqual({
    passed: true,
    findings: [],
    summary: expect.stringContaining('5 entities, 2 seeds'),
  });
});

test.each(RULES.map(({ code, severity }) => [code, severity]))(
  '%s finds its slip, as %s',
  async (code, severity) => {
    const { passed, findings } = await validate(edited(...SLIPS[code]));
    expect(findings.find((finding) => finding.code === code)).toMatchObject({
      severity,
      blocks: severity !== 'advisory',
    });
    expect(passed).toBe(severity === 'advisory');
  },
);

test('it follows aliases, barrels and renamed decorators, and ignores comments and TypeORM', async () => {
  const { findings } = await validate({
    ...SAMPLE_APP,
    'src/index.ts':
      "export { Bare as Account } from './bare'; export { ManyToOne as One } from '@suppa/sdk';",
    'src/bare.ts': 'export class Bare {} throw new Error("never run");',
    'src/orm.entity.ts':
      "import { Entity } from 'typeorm'; // @Entity()\n@Entity() export class Row {}",
    [VENDOR]: `import * as sdk from '@suppa/sdk'; import { Account, One as Link } from '@app/index';
@sdk.Entity({ importKeyFields: ['code'] }) export class Vendor {
  @Link(() => Account) account!: Account; @sdk.Column() code!: string;
}`,
  });
  expect(findings).toMatchObject([{ code: 'E116', file: VENDOR, line: 3, column: 24 }]);
});

test('--no-strict demotes a violation and says so, and GitLab gets its report', async () => {
  const files = edited(...SLIPS.W612);
  expect((await validate(files, { strict: false })).passed).toBe(true);
  expect(await validate(files, { strict: false, report: 'text' })).toMatch(
    /vendor.entity.ts:\d+:\d+ W612 \[rule violation, demoted\][^]*NOT a clean run/,
  );
  expect(await validate(files, { report: 'gitlab' })).toMatchObject([
    {
      check_name: 'W612',
      severity: 'major',
      fingerprint: expect.any(String),
      location: { path: VENDOR },
    },
  ]);
});

test('a missing registration names the module, and an empty folder is no silent pass', async () => {
  expect((await validate(edited(...SLIPS.E301))).findings[0].message).toContain(`edit ${MODULE}`);
  expect((await validate({})).findings).toMatchObject([{ code: 'W624' }]);
});

test("the porting reference has the migration's type map", () => {
  const rows = readFileSync('skills/suppa-entity-code/references/porting.md', 'utf8').matchAll(
    /^\| `(.*?)` +\| `(.*?)`/gm,
  );
  expect([...rows].map(([, from, to]) => [from, to])).toEqual([...V1_TYPES, ...V1_RELATIONS]);
});

test('defaults and types are judged column by column', async () => {
  const columns = [
    ["type: 'integer', default: '0'", 'number'],
    ["type: 'integer', default: '1.5'", 'number', 'E125'],
    ["type: 'integer', default: 'now()'", 'number', 'E125'],
    ["type: 'numeric', default: '1.5'", 'string'],
    ["type: 'boolean', default: '0'", 'boolean', 'E125'],
    ["type: 'boolean', default: 'TRUE'", 'string', 'E126'],
    ["type: 'timestamp', default: 'now()'", 'Date | null'],
    [`type: 'timestamp', default: "'soon'"`, 'Date', 'E125'],
    ["type: 'uuid', default: 'gen_random_uuid()'", 'string'],
    [`type: 'json', default: "'{}'"`, 'string[]'],
    [`type: 'json', default: "'{a}'"`, 'object', 'E125'],
    [`type: 'text', maxLength: 2, default: "'UAH'"`, 'string', 'E125'],
    ["type: 'text'", 'string[]', 'E126'],
  ];
  const body = columns.map(([options, type], at) => `@Column({ ${options} }) c${at}!: ${type};`);
  const { findings } = await validate(
    edited(VENDOR, 'code!: string;', `code!: string; ${body.join(' ')}`),
  );
  expect(
    findings.map(({ code, message }) => `${message.split('.').at(-1)} ${code}`).sort(),
  ).toEqual(columns.flatMap(([, , code], at) => (code ? `c${at} ${code}` : [])).sort());
});

test.each([
  ['a known enum value', SEEDS, 'number:', "status: 'sent', number:"],
  ['two keys', SEEDS, "{ code: 'own' }]", "{ code: 'own' }, { code: 'other' }]"],
  [
    'a key field of a base that cannot be read',
    VENDOR,
    /'code'\]([^]*)extends BaseEntity/,
    "'code', 'region']$1extends Regional",
  ],
])('%s is not accused', async (_, ...edit) => {
  const { findings } = await validate(edited(...edit));
  expect(findings.filter(({ code }) => /E12[2-6]|E20[4-6]/.test(code))).toEqual([]);
});
