const ERROR =
  /^#(N\/A|Н\/Д|(NAME|ИМЯ)\?|(NULL|DIV\/0|VALUE|REF|NUM|SPILL|ДЕЛ\/0|ЗНАЧ|ССЫЛКА|ЧИСЛО)!)$/;

/** For a format that does not tell a formula's error from text. */
export const isFormulaError = (cell: unknown): boolean =>
  typeof cell === 'string' && cell.startsWith('#') && ERROR.test(cell);
