/** A connector that passes everything on, and notes the name of each method called. */
export function spyOn(connector, calls) {
  const watch = (area, methods) =>
    Object.fromEntries(
      Object.entries(methods).map(([name, method]) => [
        name,
        (...args) => {
          calls.push(`${area}.${name}`);
          return method(...args);
        },
      ]),
    );
  return {
    async open(scope) {
      const api = await connector.open(scope);
      return {
        ...api,
        records: watch('records', api.records),
        schema: watch('schema', api.schema),
      };
    },
  };
}
