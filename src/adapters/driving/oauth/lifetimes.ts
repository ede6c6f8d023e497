const [MINUTE, DAY] = [60, 86_400];

/** In seconds. */
export const LIFETIMES = {
  /** From the host's request to the person's answer. */
  consent: 30 * MINUTE,
  code: MINUTE,
  accessToken: 60 * MINUTE,
  /** A host's windows and parallel calls each spend the same refresh token. Only a later repeat is theft. */
  repeatedRefresh: MINUTE,
  /** Of a sign-in that is not used. Each refresh starts it again. */
  idle: 30 * DAY,
  grant: 365 * DAY,
  /** Anyone may register a client, so one that nobody has approved is soon forgotten. */
  newClient: DAY,
  approvedClient: 730 * DAY,
  /** Every stored value must expire. */
  forGood: 50 * 365 * DAY,
};
