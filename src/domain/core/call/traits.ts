/** `v1` is the key to a Suppa 1.0 tenant, and `token-input` a way to be handed a token. */
export const NEEDS = ['disk', 'journal', 'sign-in', 'token-input', 'v1'] as const;

export type Need = (typeof NEEDS)[number];

/** A `local` server runs on its user's machine. A `shared` one serves many over HTTP, with no disk. */
export const SERVERS = ['local', 'shared'] as const;

export type Server = (typeof SERVERS)[number];

export const CARDS = ['tasks', 'chart'] as const;

export type Card = (typeof CARDS)[number];
