import { describe, expect, test } from '@jest/globals';
import { refusedBy, useTenant } from '../../../support/harness.js';

const FORMS = { entity_name: 'Forms' };
const ENUMS = { entity_name: 'Enums' };
const names = (rows) => rows.map(({ name }) => name).sort();

describe.each([{}, { dialects: ['inner-joins', 'page-cap', 'numbers-as-text'] }])(
  '%j',
  (options) => {
    const tenant = useTenant(options);
    const dealCard = () => tenant.idOf('Forms', 'name', 'Deal card');
    const dealValue = async () =>
      (
        await tenant.rows('Enums', { name: true }, [
          { field: 'entity.name', comparator: '=', value: 'Deals' },
        ])
      )[0];

    test.each([
      { SUPPA_DENIED_ENTITIES: 'deals' },
      { SUPPA_ALLOWED_ENTITIES: 'Companies,Forms,Enums' },
    ])('%j hides the forms and enum values of Deals', async (lists) => {
      await tenant.insert('Forms', { name: 'Dashboard' });
      const [agent, form_id, value] = [
        await tenant.connect(lists),
        await dealCard(),
        await dealValue(),
      ];
      expect(names(await agent.ok('list_forms'))).toEqual(['Company card', 'Dashboard']);
      expect(names(await agent.ok('search_records', FORMS))).toEqual(['Company card', 'Dashboard']);
      expect((await agent.call('aggregate_records', FORMS)).text).toMatch(/"count":2\b/);
      expect((await agent.call('export_schema')).text).not.toContain('Deal card');
      const filters_json = { field: 'name', value: value.name };
      expect(await agent.ok('search_records', { ...ENUMS, filters_json })).toEqual([]);
      expect(await agent.fails('list_forms', { entity_name: 'Deals' })).toMatchObject(
        refusedBy(Object.keys(lists)[0]),
      );
      tenant.requests.length = 0;
      for (const [name, args] of [
        ['get_form', { form_id }],
        ['update_form', { form_id, name: 'Mine', confirm: true }],
        ['get_record', { ...ENUMS, record_id: value.id }],
        ['delete_record', { ...ENUMS, record_id: value.id, confirm: true }],
      ])
        expect((await agent.fails(name, args)).code).toBe('not_found');
      const values = { entity_name: 'Companies', enum_name: value.name, values: 'smuggled' };
      expect(await agent.fails('add_enum_values', values)).toMatchObject(
        refusedBy(Object.keys(lists)[0]),
      );
      expect(tenant.writes()).toEqual([]);
    });

    test('a relation gives only the id of a form', async () => {
      const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Deals' });
      const args = { entity_name: 'NavigationMenu', fields_json: ['form.data'] };
      expect(await agent.fails('search_records', args)).toMatchObject(refusedBy('rows of Forms'));
    });

    test("a form or an enum value is written only where its entity's schema may be", async () => {
      const agent = await tenant.connect({
        SUPPA_WRITABLE_ENTITIES: 'Forms,Enums,Companies,Deals.update',
      });
      const [form_id, value] = [await dealCard(), await dealValue()];
      const own = await tenant.idOf('Forms', 'name', 'Company card');
      const entity = { id: await tenant.idOf('Entities', 'name', 'Deals') };
      for (const [name, args] of [
        ['update_form', { form_id, name: 'Mine' }],
        ['create_form', { name: 'Mine', entity_name: 'Deals', generate_from_entity: true }],
        ['update_record', { ...FORMS, record_id: own, fields_json: { entity }, confirm: true }],
        ['update_records', { ...FORMS, record_ids: [own, form_id], fields_json: { type: 'x' } }],
        ['delete_record', { ...ENUMS, record_id: value.id }],
        ['create_record', { ...ENUMS, fields_json: { name: value.name, value: 'x', entity } }],
      ])
        expect(await agent.fails(name, args)).toMatchObject(refusedBy('reshape Deals'));
      expect(tenant.writes()).toEqual([]);
      await agent.ok('update_form', { form_id: own, name: 'Mine', confirm: true });
      expect((await tenant.row('Forms', own, { name: true })).name).toBe('Mine');
    });
  },
);
