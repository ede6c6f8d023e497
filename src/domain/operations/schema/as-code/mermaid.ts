import type { ModelEntity, SchemaModel } from './model.js';

/** Mermaid has no escapes in these places, so only plain characters go in. */
const word = (text: string): string => text.replace(/[^\w-]/g, '_');
const node = (name: string): string => `"${word(name)}"`;

function linesOf({ name, parent, fields, customFields }: ModelEntity): string[] {
  const all = [...fields, ...customFields];
  const attributes = all.map(
    (field) =>
      `    ${word(field.type)} ${word(field.name)}${field.target ? ' FK' : field.unique ? ' UK' : ''}`,
  );
  const relations = all.flatMap(({ name: label, type, target, required }) => {
    const far = type === 'many-to-many' ? 'o{' : required ? '||' : 'o|';
    return target === undefined
      ? []
      : `  ${node(name)} }o--${far} ${node(target)} : ${node(label)}`;
  });
  const owned = parent === undefined ? [] : [`  ${node(parent)} ||--o{ ${node(name)} : "owns"`];
  return [`  ${node(name)} {`, ...attributes, '  }', ...relations, ...owned];
}

export const toMermaid = ({ entities }: SchemaModel): string =>
  `${['erDiagram', ...entities.flatMap(linesOf)].join('\n')}\n`;
