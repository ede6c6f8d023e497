const code = (text) => `\`${text}\``;

function table(head, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => String(cell ?? '').replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

function groupBy(items, keyOf) {
  const keys = [...new Set(items.map(keyOf))];
  return keys.map((key) => [key, items.filter((item) => keyOf(item) === key)]);
}

function argumentRow(spec) {
  const type = { scalar: spec.type, list: `list of ${spec.type}`, json: 'JSON' }[spec.form];
  const remarks = [
    spec.required && '**Required**',
    spec.description?.replaceAll('<', '\\<'),
    spec.default !== undefined && `Default ${code(spec.default)}`,
  ];
  return [
    code(spec.name),
    spec.options?.map(code).join(', ') ?? type,
    remarks.filter(Boolean).join('. '),
  ];
}

function operations({ CATALOG, argumentSpecs }) {
  const section = (operation) => {
    // Every read takes `tenant`, which the page says once.
    const specs = argumentSpecs(operation).filter(
      ({ name }) => name !== 'tenant' || name in operation.input,
    );
    const gate = operation.gate ? `, gated by ${code(operation.gate)}` : '';
    return [
      `### ${operation.name}`,
      `${operation.summary} Effect: ${operation.effect}${gate}.`,
      specs.length > 0 ? table(['Argument', 'Type', 'Meaning'], specs.map(argumentRow)) : '',
    ];
  };
  return groupBy(CATALOG, ({ toolset }) => toolset)
    .flatMap(([toolset, members]) => [`## ${toolset}`, ...members.flatMap(section)])
    .join('\n\n');
}

function settings({ VARIABLES }) {
  const rows = Object.entries(VARIABLES).map(([name, { unset, takes }]) => [
    code(name),
    unset === undefined ? '' : code(unset),
    takes,
  ]);
  return table(['Variable', 'Default', 'Takes'], rows);
}

function errors({ ERROR_CODES, exitCodeOf }) {
  const rows = groupBy(Object.keys(ERROR_CODES), (name) => ERROR_CODES[name]).map(
    ([mender, codes]) => [mender, codes.map(code).join(', '), exitCodeOf({ code: codes[0] })],
  );
  return table(['The cause lies with', 'Codes', 'Exit'], rows);
}

function notices({ NOTICE_CODES }) {
  const rows = Object.entries(NOTICE_CODES).map(([name, meaning]) => [code(name), meaning]);
  return table(['Code', 'Says'], rows);
}

function routes({ ROUTES }) {
  const rows = Object.entries(ROUTES).map(([name, route]) => [
    code(name),
    code(`${route.method} ${route.path}`),
    route.writes ? 'writes' : 'reads',
    route.evidence,
  ]);
  return table(['Name', 'Request', 'Effect', 'Evidence'], rows);
}

function checks({ CHECKS }) {
  const rows = CHECKS.map(({ name, belief, evidence, writes }) => [
    code(name),
    belief.replace(/[$_]/g, '\\$&'),
    evidence,
    writes ? 'yes' : '',
  ]);
  return table(['Check', 'Belief', 'Evidence', 'Writes'], rows);
}

function guesses({ ROUTES, ASSUMED_KEYS, ASSUMED_ENTITIES, ASSUMED_COLUMNS }) {
  const paths = Object.entries(ROUTES)
    .filter(([, { evidence }]) => evidence !== 'documented')
    .map(([name, { path }]) => [name, path]);
  const sections = {
    routes: Object.fromEntries(paths),
    keys: ASSUMED_KEYS,
    entities: ASSUMED_ENTITIES,
    columns: ASSUMED_COLUMNS,
  };
  const rows = Object.entries(sections).flatMap(([section, entries]) =>
    Object.entries(entries).map(([name, value]) => [code(`${section}.${name}`), code(value)]),
  );
  return table(['Entry', 'Without a profile'], rows);
}

function dialects({ DIALECTS }) {
  const rows = Object.entries(DIALECTS).map(([name, meaning]) => [code(name), meaning]);
  return table(['Dialect', 'The tenant differs so'], rows);
}

function dailyTools({ DAILY_TOOLS, CATALOG }) {
  const daily = CATALOG.filter(({ name }) => DAILY_TOOLS.includes(name));
  const rows = groupBy(daily, ({ toolset }) => toolset).map(([toolset, tools]) => [
    code(toolset),
    tools.map(({ name }) => code(name)).join(', '),
  ]);
  return table(['Toolset', 'Everyday tools'], rows);
}

function formGate({ FINDING_CODES, isWarning }) {
  const rows = Object.entries(FINDING_CODES).map(([name, texts]) => [
    code(name),
    isWarning(name) ? 'warning' : 'error',
    ...texts,
  ]);
  return table(['Code', 'Level', 'Meaning', 'Fix'], rows);
}

function codeRules({ RULES }) {
  const rows = RULES.map((rule) => [
    code(rule.code),
    rule.severity,
    rule.message.replace('*', '\\*'),
    rule.fix,
  ]);
  return table(['Code', 'Level', 'Finds', 'Fix'], rows);
}

/** Markdown for each `<!-- generated: name -->` in the docs. */
export function referenceTables(facts) {
  const makers = Object.entries({
    operations,
    settings,
    errors,
    notices,
    routes,
    checks,
    guesses,
    dialects,
    dailyTools,
    formGate,
    codeRules,
  });
  return Object.fromEntries(makers.map(([name, make]) => [name, () => make(facts)]));
}
