/** One attempted write, or a change of somebody's access to a team's server. It holds no value of any field. */
export interface AuditEntry {
  time: string;
  /** The origin. */
  tenant: string;
  /** The account that the token names, or `integrator`. */
  user: string | null;
  /** For a change of access, whose it is and through what. */
  person?: string | undefined;
  host?: string | undefined;
  operation: string;
  /** The kind of request, or `call` for a call that was refused before its first. */
  action: string;
  entity: string | null;
  ids: number[];
}

export interface AuditLog {
  /**
   * Fails if the entry cannot be kept, and then the write is not sent. The function that it gives
   * never fails. An entry that is never finished is logged as `outcome_unknown`.
   */
  begin(entry: AuditEntry): Promise<(outcome: string, ids: number[]) => Promise<void>>;
}
