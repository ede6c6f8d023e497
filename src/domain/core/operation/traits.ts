/** `v1` is the key to a Suppa 1.0 tenant, and `token-input` a way to be handed a token. */
export const NEEDS = ['disk', 'journal', 'sign-in', 'token-input', 'v1'] as const;

export type Need = (typeof NEEDS)[number];

export const CARDS = ['tasks', 'chart'] as const;

export type Card = (typeof CARDS)[number];
