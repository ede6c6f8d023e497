/** Sixteen hexadecimal digits that stand for a text. */
export async function digestOf(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return new DataView(digest).getBigUint64(0).toString(16).padStart(16, '0');
}
