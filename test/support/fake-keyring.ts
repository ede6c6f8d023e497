/** A keyring in memory, with Windows' limit on the length of a secret. */
export function fakeKeyring(secrets = new Map()) {
  return async (_service, account) => ({
    getPassword: async () => secrets.get(account) ?? null,
    async setPassword(secret) {
      if (secret.length > 1280) throw new Error('The secret is too long');
      secrets.set(account, secret);
    },
    deleteCredential: async () => secrets.delete(account),
  });
}
