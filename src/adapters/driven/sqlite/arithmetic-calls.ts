const NAME = /"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]|[\w$\u0080-\uffff]+/.source;
const TOKEN = new RegExp(
  [
    /--.*|\/\*[^]*?(?:\*\/|$)|x?'(?:[^']|'')*'/.source,
    /0x\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d+)?/.source,
    `(?:${NAME})(?:\\s*\\.\\s*(?:${NAME}|\\*))*`,
    /\|\||->>?|[<>=!]+|[^ \t\n\f\r]/.source,
  ].join('|'),
  'gi',
);

/** The words that can stand where an operand could, and are none. Any word after an operand is none. */
const KEYWORD =
  /^(?:select|distinct|all|from|join|on|where|by|having|limit|values|when|then|else|and|or|not|between|is|in|as|escape)$/i;
const NO_OPERAND = /^(?:[),;&|]|[<>=!]+)$/;

/**
 * Finds the arithmetic in a statement that SQLite has accepted. It knows only the operators that bind
 * as tightly as `+` or more, and copies the rest.
 */
class Rewriter {
  private at = 0;

  constructor(private readonly tokens: string[]) {}

  /** Up to the token that closes a bracket or a `case`, or to the statement's end. */
  upTo(end?: RegExp): string {
    const parts: string[] = [];
    let expectsOperand = true;
    while (this.at < this.tokens.length && !(end && this.isAt(end))) {
      expectsOperand &&= !this.isAt(KEYWORD) && !this.isAt(NO_OPERAND);
      const postfix: boolean = !expectsOperand && this.isAtPostfix();
      if (postfix) parts.push(this.postfix());
      else parts.push(expectsOperand ? this.sum() : this.next());
      expectsOperand = !expectsOperand && !postfix;
    }
    return [...parts, this.next()].join(' ');
  }

  private isAtPostfix(): boolean {
    return /^(?:in|isnull|notnull|not null) /i.test(
      `${this.tokens.slice(this.at, this.at + 2).join(' ')} `,
    );
  }

  /** In `a in (1, 2) + b` the left operand is all that came before, so that sum stays SQLite's. */
  private postfix(): string {
    const first = this.isAt(/^(?:in|not)$/i) ? this.next() : '';
    return `${first} ${this.term(/^(?:[-+*/%]|\|\||->>?|collate)$/i)}`;
  }

  private sum(): string {
    return this.chain(/^[-+]$/, () => this.chain(/^[*/%]$/, () => this.term()));
  }

  private chain(operators: RegExp, operand: () => string): string {
    let left = operand();
    while (this.isAt(operators)) {
      const operator = this.next();
      left = operator === '%' ? `${left} % ${operand()}` : `"${operator}"(${left}, ${operand()})`;
    }
    return left;
  }

  /** An operand with its signs, and with all that is joined to it by `joints`. */
  private term(joints = /^(?:\|\||->>?|collate)$/i): string {
    const parts: string[] = [];
    while (this.isAt(/^[-+~]$/)) parts.push(this.next());
    parts.push(this.operand());
    if (this.isAt(joints)) parts.push(this.next(), this.term(joints));
    return parts.join(' ');
  }

  private operand(): string {
    if (this.isAt(/^\($/)) return this.next();
    if (this.isAt(/^case$/i)) return `${this.next()} ${this.upTo(/^end$/i)}`;
    const parts = [this.next()];
    if (!this.isAt(/^\($/)) return parts.join('');
    parts.push(this.next());
    while (this.isAt(/^(?:filter|over)$/i)) parts.push(this.next(), this.next());
    return parts.join(' ');
  }

  /** The next token. A bracket comes with all that it holds. */
  private next(): string {
    const token = this.tokens[this.at++] ?? '';
    return token === '(' ? `(${this.upTo(/^\)$/)}` : token;
  }

  private isAt(pattern: RegExp): boolean {
    return pattern.test(this.tokens[this.at] ?? '');
  }
}

/** SQLite cannot be given other operators, so `a - b` becomes the call `"-"(a, b)`. */
export function withArithmeticCalls(sql: string): string {
  const tokens = (sql.match(TOKEN) ?? []).filter((token) => !/^(?:--|\/\*)/.test(token));
  return new Rewriter(tokens).upTo();
}
