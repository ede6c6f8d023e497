/** As many as a tenant is sent at once. */
const AT_ONCE = 8;

/** After a failure no more start, and it is thrown once those under way have ended. */
export async function sideBySide<Item>(
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const errors: unknown[] = [];
  const left = items.values();
  async function takeTurns(): Promise<void> {
    for (const item of left)
      if (errors.length === 0) await work(item).catch((error: unknown) => errors.push(error));
  }
  await Promise.all(Array.from({ length: AT_ONCE }, takeTurns));
  if (errors.length > 0) throw errors[0];
}
