import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withRig } from './rig.js';

const NUMBERS = Array.from({ length: 500 }, (_, number) => number);
const importOf = (number) => `import { Thing${number} } from './thing${number}.entity.js';`;

const entityOf = (number, next) => `import { Column, Entity, ManyToOne } from '@suppa/sdk';
${importOf(next)}
@Entity({ name: 'Things${number}' })
export class Thing${number} {
  ${NUMBERS.slice(0, 10)
    .map((field) => `@Column({ type: 'text' }) field${field}!: string;`)
    .join('\n')}
  @ManyToOne(() => Thing${next}) next!: Thing${next};
}`;

export const measure = () =>
  withRig([], async ({ folder, suppa }) => {
    const write = (name, text) => writeFileSync(join(folder, name), text);
    for (const number of NUMBERS)
      write(`thing${number}.entity.ts`, entityOf(number, (number + 1) % NUMBERS.length));
    write(
      'app.module.ts',
      `${NUMBERS.map(importOf).join('\n')} EntityModule.forFeature([${NUMBERS.map((number) => `Thing${number}`)}]);`,
    );
    write(
      'tsconfig.json',
      '{"compilerOptions":{"experimentalDecorators":true,"emitDecoratorMetadata":true}}',
    );
    const { value, seconds } = await suppa('validate-entity-code', '--app-root', folder);
    if (!value.summary.startsWith('500 entities')) throw new Error(value.summary);
    return [{ figure: 'Seconds to gate 500 entity files', value: seconds, atMost: 3 }];
  });
