import { hasCode, toSuppaError } from '../../../../domain/base/errors.js';
import { valueAt } from '../../../../domain/base/json.js';
import { LINKS } from '../../../../domain/platform/entity-names.js';
import { ENVELOPE, valuesTableOf } from '../../../../domain/platform/field-kinds.js';
import type { RecordWriter } from '../../../../domain/ports/records-api.js';
import type { SuppaApi } from '../../../../domain/ports/suppa-api.js';
import { fieldSetCodec } from '../field-set-codec.js';
import type { Check } from './check.js';
import { CustomScratch, HOME, inContext, textField } from './custom-scratch.js';
import { need, verify } from './findings.js';
import { SCRATCH } from './scratch.js';

const WRITERS = ['add_custom_field', 'add_custom_fields_batch', 'apply_custom_fields'];

function isRefused(writing: Promise<unknown>): Promise<boolean> {
  return writing.then(
    () => false,
    (error: unknown) =>
      hasCode(error, 'tenant_refused', 'conflict') || Promise.reject(toSuppaError(error)),
  );
}

/** The row may have the values from an earlier run, and a tenant may then answer as for a missing one. */
async function setAgain(
  api: SuppaApi,
  ...update: Parameters<RecordWriter['update']>
): Promise<void> {
  await api.records.update(...update).catch((error: unknown) => {
    if (!hasCode(error, 'not_found')) throw error;
  });
}

function check(
  name: string,
  belief: string,
  affects: string[],
  run: (custom: CustomScratch, api: SuppaApi) => Promise<void>,
): Check {
  return {
    name,
    belief,
    affects,
    evidence: 'described',
    writes: true,
    run: async (probe) =>
      run(
        await new CustomScratch(
          probe.api,
          await probe.scratch(),
          fieldSetCodec(probe.channel.wire),
        ).turnOn(),
        probe.api,
      ),
  };
}

export const CUSTOM_FIELD_CHECKS: Check[] = [
  check(
    'custom-field-sets',
    'A custom field needs a set; a context gets one, with a link row.',
    [...WRITERS, 'resolve_custom_fields', 'export_schema'],
    async (custom) => {
      const [link] = await custom.links(await custom.field('shared'));
      verify(
        (await custom.sets()).find(({ id }) => id === link?.setId)?.value === HOME.value,
        'No link row ties the field to the set of its context.',
      );
      verify(
        await isRefused(custom.add([textField('setless')], { setIds: [] })),
        'A field with no set was created.',
      );
    },
  ),
  check('custom-field-not-null', 'A custom field cannot be NOT NULL.', WRITERS, async (custom) => {
    const field = { ...textField('notNull'), required: true };
    verify(await isRefused(custom.add([field], inContext('Nowhere'))), 'One was created.');
  }),
  check(
    'custom-field-batch',
    'One bad entry in a batch creates nothing.',
    ['add_custom_fields_batch'],
    async (custom) => {
      await custom.field('shared');
      verify(
        await isRefused(custom.add([textField('halfMade'), textField('shared')])),
        'A repeated name was taken.',
      );
      verify(!(await custom.offered('halfMade')), 'The field ahead of the bad one was created.');
    },
  ),
  check(
    'custom-field-contexts',
    'A link row offers one field, and its values, in a further context.',
    ['link_custom_field', 'apply_custom_fields'],
    async (custom, api) => {
      const [id, other] = [await custom.field('shared'), inContext('Other')];
      const [link] = await custom.links(await custom.field('elsewhere', other));
      if (!(await custom.offered('shared', other)))
        await api.records.insert(
          LINKS,
          [
            custom.codec.linkRow({
              setId: need(link?.setId, 'The field has no link row.'),
              fieldId: id,
            }),
          ],
          {},
        );
      verify(
        (await custom.offered('shared', other)) && (await custom.offered('shared')),
        'It is not offered in both.',
      );
      const values = await custom.values(await custom.row({ shared: 'x' }, other), 'shared');
      verify(valueAt(values, 'shared') === 'x', 'A record there did not keep its value.');
    },
  ),
  check(
    'custom-field-rules',
    "A link's readOnly and defaultValue are not enforced; required is, when values are written.",
    ['link_custom_field', 'create_record', 'update_record'],
    async (custom, api) => {
      const strict = inContext('Strict');
      const rules = {
        needed: { ...custom.codec.linkRow({ required: true }), readOnly: true },
        defaulted: { defaultValue: 'default' },
      };
      for (const [name, values] of Object.entries(rules)) {
        const [link] = await custom.links(await custom.field(name, strict));
        await setAgain(api, LINKS, need(link, 'The field has no link row.').id, values);
      }
      verify(
        !(await isRefused(custom.row(undefined, strict))),
        'A record with no envelope was refused.',
      );
      verify(
        await isRefused(custom.row({ defaulted: 'x' }, strict)),
        'Values without the required one were taken.',
      );
      const id = await custom.row({ needed: 'x' }, strict);
      verify(
        valueAt(await custom.values(id, 'defaulted'), 'defaulted') === null,
        'The default was filled in.',
      );
      verify(
        !(await isRefused(setAgain(api, SCRATCH, id, { [ENVELOPE]: { needed: 'y' } }))),
        'readOnly was enforced.',
      );
    },
  ),
  check(
    'custom-field-parking',
    'A removed field is gone from resolve at once, keeps its name, and comes back with its values.',
    ['remove_custom_field', 'restore_custom_field'],
    async (custom) => {
      await custom.field('parked');
      const id = await custom.row({ parked: 'kept' });
      await custom.remove('parked');
      verify(!(await custom.offered('parked')), 'Resolve still offers it.');
      verify(await isRefused(custom.add([textField('parked')])), 'Its name was free again.');
      await custom.restore('parked');
      verify(
        valueAt(await custom.values(id, 'parked'), 'parked') === 'kept',
        'Its value did not come back.',
      );
    },
  ),
  check(
    'custom-values-row',
    'The values row is in an unlisted table, is deleted with its record, and is not restored with it.',
    ['restore_record'],
    async (custom, api) => {
      await custom.field('shared');
      const listed = (await api.schema.listEntities()).some(
        ({ name }) => name === valuesTableOf(SCRATCH),
      );
      verify(!listed, 'The list of entities shows the values table.');
      const id = await custom.row({ shared: 'x' });
      await api.records.remove(SCRATCH, [id]);
      await api.records.restore(SCRATCH, [id]);
      const values = await custom.values(id, 'shared', { includeDeletedRelations: true });
      verify(
        valueAt(values, 'deletedAt') != null,
        'The values row is not deleted after a restore.',
      );
    },
  ),
];
