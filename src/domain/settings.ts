/** What the core needs to know of the user's configuration. */
export interface CoreSettings {
  /** Origin of the tenant that SUPPA_BASE_URL names, when it is set. */
  baseUrl: string | undefined;
  language: string;
  timeZone: string;
  schemaTtlSeconds: number;
  mode: 'readonly' | 'admin';
  enableDelete: boolean;
}
