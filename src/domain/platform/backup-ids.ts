/** The time in UTC, and four digits that tell two backups of one second apart. */
export const newBackupId = (now: Date): string =>
  `${now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}-${crypto.randomUUID().slice(0, 4)}`;

export const isBackupId = (text: string): boolean => /^\d{8}-\d{6}-[\da-f]{4}$/.test(text);
