import { validateEntityCode } from './validate-entity-code.js';

export const ENTITY_CODE_TOOLSET = [validateEntityCode] as const;
