const MAX_PASTE_LENGTH = 64 * 1024;

/** Why a paste signs nobody in. */
export const PASTE_FAULTS = ['no-token', 'refresh-only', 'several', 'too-long'] as const;
export type PasteFault = (typeof PASTE_FAULTS)[number];

export type Paste =
  | { accessToken: string; refreshToken: string | undefined; fault?: undefined }
  | { accessToken?: undefined; refreshToken?: string | undefined; fault: PasteFault };

const TOKEN = /^[!-~]{1,16000}$/;
const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;

/** Of any kind, and perhaps escaped for a shell or for JSON. */
const QUOTE = /[\\^]{0,3}["'`“”„‟‘’‚«»‹›]/g;

// These patterns are for a text whose quotes have all been made plain.
const IS = String.raw`"?\s{0,9}[=:]\s{0,9}`;
const VALUE = String.raw`(?:"|%22){0,3}(?:bearer(?:\s{1,9}|%20))?"?((?:(?!%22)[^\s";,&\\{}[\]])+)`;

const after = (lead: string): RegExp => new RegExp(String.raw`(?<![\w.-])${lead}${VALUE}`, 'gi');

function placesOf(kind: string): RegExp[] {
  const name = `${kind}[_-]?token`;
  return [
    // A cookie, a JSON pair or a query.
    after(`${name}${IS}`),
    // A row of the browser's table of cookies, whose tabs may have become spaces.
    after(String.raw`${name}(?:\t| {1,9}(?=\S{20}))`),
    // A cookie as extensions export it.
    after(`name${IS}"${name}",[^{}]{0,300}?"value${IS}`),
    // The tenant's reply to a sign-in.
    after(String.raw`(?:${kind}|${name})${IS}\{[^{}]{0,300}?(?<!\w)token${IS}`),
  ];
}

/** In order of trust: the platform, too, prefers the cookie to the header. */
const ACCESS = [
  ...placesOf('access'),
  after(String.raw`(?=bearer\s)`),
  after(`SUPPA_(?:API_KEY|TOKEN)${IS}`),
  after(`token(?=")${IS}`),
  // A JWT among other words, as in a message.
  /(?<!\S)(eyJ[\w-]+\.[\w-]+\.[\w-]+)/g,
];
const REFRESH = [...placesOf('refresh'), after(`SUPPA_REFRESH_TOKEN${IS}`)];

/** The different values in the first kind of place that holds any. */
function valuesAt(places: RegExp[], text: string): string[] {
  const found = places.map((place) =>
    Array.from(text.matchAll(place), ([, value = '']) => value).filter(
      (value) => TOKEN.test(value) && !/^(null|undefined)$/.test(value),
    ),
  );
  return [...new Set(found.find((values) => values.length > 0))];
}

/** A token with no name. It may hold any sign, since the form of an integrator key is not known. */
function loneToken(text: string): string | undefined {
  const edge = String.raw`(?:\s|${QUOTE.source})*`;
  const word = text
    .replace(
      new RegExp(String.raw`^${edge}(?:authorization:\s*)?(?:bearer(?:\s+|$))?${edge}`, 'i'),
      '',
    )
    .replace(new RegExp(String.raw`(?:[\s;,]|${QUOTE.source}){1,20}$`), '');
  // A terminal or a mail program breaks a long line.
  const joined = word.replace(/\s/g, '');
  if (JWT.test(joined) && TOKEN.test(joined)) return joined;
  const isNamed = /(?<![\w.-])(?:access|refresh)[_-]?token"?[=:]|^SUPPA_\w+=|":/i;
  return TOKEN.test(word) && !isNamed.test(word.replace(QUOTE, '"')) ? word : undefined;
}

/** The lengths of the usual signatures, by which a token that ends at a space is known to be whole. */
const SIGNATURES = [43, 64, 86, 128, 171, 342, 512, 683];

const isWhole = (text: string): boolean =>
  JWT.test(text) && SIGNATURES.includes(text.length - text.lastIndexOf('.') - 1);

/** A terminal or a mail program breaks a long line, and a password field makes spaces of the breaks. */
function withTokensJoined(text: string): string {
  return text.replace(/(?<![\w.-])eyJ[\w.-]*(?:\s{1,20}[\w.-]+(?![\w.=:-]))+/g, (run) => {
    const pieces = run.split(/\s+/).slice(0, 100);
    const lengths = pieces.map((_piece, at) => at + 1);
    const taken = lengths.find((length) => isWhole(pieces.slice(0, length).join('')));
    return taken === undefined || taken === 1
      ? run
      : [pieces.slice(0, taken).join(''), ...run.split(/\s+/).slice(taken)].join(' ');
  });
}

/** Finds the tokens in whatever a person copied: a value, a header, JSON or a line of cookies. */
export function readPaste(copied: string): Paste {
  if (copied.length > MAX_PASTE_LENGTH) return { fault: 'too-long' };
  const asItIs = tokensIn(copied);
  if (JWT.test(asItIs.accessToken ?? '')) return asItIs;
  // Only a JWT is surely not meant with its percent signs.
  const decoded = tokensIn(
    copied.replace(/%([0-7][\da-f])/gi, (_all, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    ),
  );
  return JWT.test(decoded.accessToken ?? '') ? decoded : asItIs;
}

function tokensIn(copied: string): Paste {
  // Chats and web pages add characters that cannot be seen.
  const visible = withTokensJoined(copied.replace(/\p{Cf}/gu, '').trim());
  const lone = loneToken(visible);
  if (lone !== undefined) return { accessToken: lone, refreshToken: undefined };

  const text = visible.replace(QUOTE, '"');
  const [accessToken, otherAccess] = valuesAt(ACCESS, text);
  const [refreshToken, otherRefresh] = valuesAt(REFRESH, text);
  // A guess could sign the person in as somebody else.
  if (otherAccess ?? otherRefresh) return { fault: 'several' };
  if (accessToken !== undefined && accessToken !== refreshToken)
    return { accessToken, refreshToken };
  return { refreshToken, fault: refreshToken === undefined ? 'no-token' : 'refresh-only' };
}
