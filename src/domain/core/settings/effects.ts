export type ReadEffect = 'read' | 'local';
export type WriteEffect = 'create' | 'change' | 'delete';
export type Effect = ReadEffect | WriteEffect;
