/** A `data:` address can hold a whole document with its scripts. */
const CODE_SCHEME = /^(?:javascript|vbscript|livescript|data):/i;

/** Browsers skip spaces and control characters in a scheme, so they hide nothing here either. */
export const runsCode = (url: string): boolean => CODE_SCHEME.test(url.replace(/[\s\p{C}]/gu, ''));
