import { suppaCommand } from '../test/support/command.js';
import { useTenant } from '../test/support/harness.js';
import { EVERYDAY_JOBS, everydayAgent } from '../test/support/everyday-jobs.js';
import { routeOf } from './route-of.js';

const tenant = useTenant({ dialects: ['all'] });

const kindOf = (value) =>
  Array.isArray(value)
    ? `list of ${kindOf(value[0])}`
    : value?.id
      ? '{id}'
      : value === '$current-user' || value == null
        ? String(value)
        : 'value';

function conditionShapes(node, depth = 0) {
  if (!node) return [];
  if (!node.filters)
    return [
      `${node.field.includes('.') ? 'path' : 'field'} ${node.comparator} ${kindOf(node.value)}`,
    ];
  return [
    `${depth > 0 ? 'nested ' : ''}${node.operator}`,
    ...node.filters.flatMap((member) => conditionShapes(member, depth + 1)),
  ];
}

/** What a tenant could refuse or misread in a request, whatever its entity and values. */
function shapesOf({ method, path, body = {} }) {
  const { name, entity = '' } = routeOf(method, path);
  const family = ['search', 'select'].includes(name) ? 'read' : name;
  const isComment = name === 'insert' && entity.endsWith('Comments');
  return [
    name,
    ...Object.keys(body).map((key) => `${name} key ${key}`),
    ...(JSON.stringify(body).match(/"#\w+/g) ?? []).map((call) => `${name} ${call}`),
    ...conditionShapes(body.conditions).map((shape) => `${family} ${shape}`),
    ...(body.orderBy?.length > 1 ? [`${name} with a second order`] : []),
    ...(name === 'insert' && body.fields.length > 1 ? ['insert of several rows'] : []),
    ...(isComment
      ? Object.entries(body.fields[0]).map(([key, value]) => `comment ${key} ${kindOf(value)}`)
      : []),
  ];
}

const shapesSent = () => new Set(tenant.requests.splice(0).flatMap(shapesOf));

test('in all dialects at once the everyday jobs work, and verify-tenant holds and sends every shape that they send', async () => {
  for (const job of Object.values(EVERYDAY_JOBS)) {
    tenant.sandbox.reset();
    await job(await everydayAgent(tenant));
  }
  const needed = shapesSent();
  expect([...needed]).toEqual(expect.arrayContaining(['comment user {id}', 'search key offset']));
  for (const round of [1, 2]) {
    const { json } = await suppaCommand(['verify-tenant', '--write', '--confirm'], {
      env: tenant.variables(),
      cwd: process.env.SUPPA_MCP_HOME,
    });
    const open = json().checks.filter(({ result }) => result !== 'holds');
    // These dialects take away the very thing that is checked.
    expect([round, open.map(({ check, result }) => `${check} ${result}`)]).toEqual([
      round,
      ['node-catalogue not_checked', 'title-field not_checked', 'repeated-enum-value not_checked'],
    ]);
  }
  const checked = shapesSent();
  expect([...needed].filter((shape) => !checked.has(shape))).toEqual([]);
});
