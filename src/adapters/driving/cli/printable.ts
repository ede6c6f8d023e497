const CONTROLS = /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

/** A tenant's text must not move the cursor, recolour the terminal or reverse what follows it. */
export function printable(text: string): string {
  return text.replace(CONTROLS, ' ');
}

/** The same for JSON, which escapes only some of these by itself. The value stays as it is. */
export function printableJson(json: string): string {
  return json.replace(CONTROLS, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
