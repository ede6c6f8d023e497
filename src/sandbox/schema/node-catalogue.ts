// Documented: the shape of an entry, and the types triggerEntity and emailSend. The rest is made up.

function entry(
  type: string,
  label: string,
  category: string,
  required: string[],
  optional: string[] = [],
): object {
  const parameters = [...required, ...optional].map(
    (name) =>
      [
        name,
        { type: 'string', required: required.includes(name), description: `The ${name}` },
      ] as const,
  );
  return {
    type,
    label,
    category,
    description: label,
    parameters: Object.fromEntries(parameters),
    credentials: type === 'emailSend' ? ['smtp'] : [],
    allowedCredentialTypes: [],
  };
}

export const NODE_CATALOGUE = [
  { type: 'trigger' },
  entry('triggerEntity', 'Record event', 'trigger', ['entityName'], ['event']),
  entry('triggerSchedule', 'Schedule', 'trigger', [], ['cron']),
  entry('if', 'Condition', 'logic', ['field'], ['comparator', 'value']),
  entry('merge', 'Merge', 'logic', []),
  entry('entityCreate', 'Create a record', 'action', ['entityName', 'values']),
  entry('emailSend', 'Send an e-mail', 'action', ['to'], ['subject', 'body']),
];
