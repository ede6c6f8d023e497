import type { Access } from './consent.js';

/** One host that a person has connected, or a person who is kept out. */
export type TeamMember = {
  person: string;
  id: string;
  host: string | null;
  access: Access | 'blocked';
  connected: string | null;
  /** To the minute. */
  last_use: string | null;
};

/** What an administrator can do on a team's server. Without confirmation, each only tells whom it concerns. */
export interface TeamAdministration {
  list(): Promise<TeamMember[]>;
  revoke(person: string, how: Record<'isBlocked' | 'isConfirmed', boolean>): Promise<TeamMember[]>;
  unblock(person: string, isConfirmed: boolean): Promise<TeamMember[]>;
}
