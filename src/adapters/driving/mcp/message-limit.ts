/** The longest argument with every character spelt as `\uXXXX`, and room for the rest of the call. */
export const LARGEST_MESSAGE = 32_000_000;

export const TOO_LARGE = `A message may have ${LARGEST_MESSAGE} bytes, so this one was not run. Send it in several calls.`;
