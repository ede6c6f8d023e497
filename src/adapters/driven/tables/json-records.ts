import { createScanner, type JSONScanner } from 'jsonc-parser';
import { invalidArgument, type SuppaError } from '../../../domain/base/errors.js';
import { quote } from '../../../domain/base/text/quote.js';

/** Other programs wrap their list, as in `{"data": […], "total": 2}`. */
const LIST_KEYS = ['data', 'rows', 'records'];

/** Reads a JSON text a value at a time, since the whole of it may take a hundred times its size. */
export class JsonRecords {
  private readonly scanner: JSONScanner;

  constructor(
    private readonly text: string,
    private readonly name: string,
  ) {
    this.scanner = createScanner(text, true);
  }

  /** The text of each record: of a list, of a wrapped list, or of objects that follow each other. */
  *texts(): Generator<string> {
    const isBare = this.next() === '[';
    if (isBare || this.findsList()) {
      yield* this.items();
      // What follows a wrapped list is checked too, since a file that was cut off may lack rows.
      if (!isBare) this.skipToClosing();
      if (this.next() !== '') throw this.broken();
      return;
    }
    this.scanner.setPosition(0);
    while (this.next() !== '') yield this.value();
  }

  /** The first character of the token, or nothing at the end. */
  private get sign(): string {
    return this.text.charAt(this.scanner.getTokenOffset());
  }

  private next(): string {
    this.scanner.scan();
    return this.sign;
  }

  private findsList(): boolean {
    for (
      let sign = this.sign === '{' ? ',' : '';
      sign === ',' && this.next() === '"';
      sign = this.next()
    ) {
      const key = this.scanner.getTokenValue();
      if (this.next() !== ':') return false;
      if (this.next() === '[' && LIST_KEYS.includes(key)) return true;
      this.value();
    }
    return false;
  }

  private *items(): Generator<string> {
    if (this.next() === ']') return;
    for (;;) {
      if (',]'.includes(this.sign)) throw this.broken();
      yield this.value();
      if (this.next() === ']') return;
      if (this.sign !== ',') throw this.broken();
      this.next();
    }
  }

  /** The text of the value that starts at this token. */
  private value(): string {
    const start = this.scanner.getTokenOffset();
    if (this.sign === '{' || this.sign === '[') this.skipToClosing();
    return this.text.slice(start, this.scanner.getPosition());
  }

  private skipToClosing(): void {
    for (let depth = 1; depth > 0;) {
      const sign = this.next();
      if (sign === '') throw this.broken();
      if (sign === '{' || sign === '[') depth += 1;
      else if (sign === '}' || sign === ']') depth -= 1;
    }
  }

  private broken(): SuppaError {
    const at = this.scanner.getTokenOffset();
    const where =
      this.sign === ''
        ? 'it is cut short'
        : `near ${quote(this.text.slice(Math.max(0, at - 10), at + 20))}`;
    return invalidArgument(
      `${this.name} is not valid JSON at position ${at}: ${where}.`,
      'JSON needs double quotes and no trailing comma.',
    );
  }
}
