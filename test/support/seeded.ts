import fc from 'fast-check';

/** Checks a property on the same cases in every run. */
export const holds = (property, numRuns = 200) => fc.assert(property, { seed: 20270120, numRuns });

/** Values that survive a trip through JSON text unchanged. */
export const json = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));
export const fieldName = fc.stringMatching(/^[a-z][a-zA-Z]{0,7}$/).filter((name) => !(name in {}));
export const record = fc.dictionary(fieldName, json, { maxKeys: 6, noNullPrototype: true });
