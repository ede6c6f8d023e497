/** One attempted write. It holds no value of any field. */
export interface AuditEntry {
  time: string;
  /** The origin. */
  tenant: string;
  /** The account that the token names, or `integrator`. */
  user: string | null;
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
