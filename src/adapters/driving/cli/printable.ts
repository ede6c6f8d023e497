/** A tenant's text must not move the cursor, recolour the terminal or reverse what follows it. */
export function printable(text: string): string {
  return text.replace(/(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, ' ');
}
