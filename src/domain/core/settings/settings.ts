import type { Policy } from './policy.js';

/** What the core needs to know of the user's configuration. */
export interface CoreSettings extends Policy {
  /** Origin of the tenant that SUPPA_BASE_URL names, when it is set. */
  baseUrl: string | undefined;
  /** The origin that SUPPA_API_KEY or SUPPA_REFRESH_TOKEN belongs to, when one is set. */
  keyOrigin: string | undefined;
  language: string;
  titleLanguages: string[] | undefined;
  timeZone: string;
  schemaTtlSeconds: number;
  parallelWrites: number;
}
