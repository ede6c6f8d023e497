/** The words of a report's own lines, in Ukrainian, English and Russian. They match folded text. */

const TOTAL =
  '(?:(?:grand |sub[ -]?)?totals?|разом|всього|усього|загалом|(?:загальний |проміжний )?підсумок|загальна сума|(?:сума )?до (?:сплати|оплати)|итого|всего|(?:общий )?итог|к оплате|amount due)';
const TAX = '(?:пдв|ндс|vat|(?:sales )?tax|знижка|скидка|discount)';

/** `Разом по складу`, and a pivot table's `East Total`. */
export const HAS_TOTAL = new RegExp(`^${TOTAL}(?!\\p{L})| ${TOTAL}:?$`, 'u');

/** With no other word that could make it a name. */
export const ONLY_TOTAL = new RegExp(
  `^${TOTAL}(?:$|[:,]| (?:по|за|без|for|incl|excl|due|${TOTAL}|(?:з|із|с|with) ${TAX})(?!\\p{L}))`,
  'u',
);

export const ADJUSTMENT = new RegExp(
  `^(?:(?:[ву] (?:т\\. ?ч\\.?|тому числі|том числе)|incl\\.?|including|сума|сумма) )?${TAX}[\\d\\s.,%():]*$`,
  'u',
);

/** What a total's row has in the columns that it does not add up. */
export const FILLER = /^(?:[xх×*–—-]+|грн\.?|uah|usd|eur|шт\.?)$/;
