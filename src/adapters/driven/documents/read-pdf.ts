// PDF.js uses these, and Node 20 lacks them.
import 'core-js/actual/array-buffer/transfer-to-fixed-length.js';
import 'core-js/actual/iterator/index.js';
import 'core-js/actual/promise/with-resolvers.js';
import 'core-js/actual/set/intersection.js';
import { extractFormFields, extractImages, getDocumentProxy } from 'unpdf';
import * as z from 'zod';
import { markdownTable } from '../../../domain/base/text/markdown-table.js';
import type { DocumentPart, DocumentText } from '../../../domain/ports/documents.js';
import { PageLayout } from './pdf-layout.js';
import type { Piece } from './pdf-lines.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

const point = z.tuple([z.number(), z.number()]);
const matrix = z.tuple([z.number(), z.number(), z.number(), z.number(), z.number(), z.number()]);

async function open(bytes: Uint8Array): Promise<Pdf> {
  try {
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  } catch (error) {
    const isLocked = error instanceof Error && error.name === 'PasswordException';
    throw new Error(isLocked ? 'it has a password' : 'it is damaged or cut short', {
      cause: error,
    });
  }
}

/** Turned so that most of the text runs from left to right, with `y` growing downwards. */
async function piecesOn(pdf: Pdf, number: number): Promise<Piece[]> {
  const page = await pdf.getPage(number);
  const items = (await page.getTextContent()).items.flatMap((item) =>
    'str' in item && item.str.trim() !== '' ? { ...item, at: matrix.parse(item.transform) } : [],
  );
  const turnOf = ({ at: [a, b] }: (typeof items)[number]): number =>
    (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4;
  const lengths = [0, 1, 2, 3].map((turn) =>
    items.reduce((sum, item) => sum + (turnOf(item) === turn ? item.str.length : 0), 0),
  );
  const turn = lengths.indexOf(Math.max(...lengths));
  const viewport = page.getViewport({ scale: 1, rotation: turn * 90 });
  page.cleanup();
  return items.map((item) => {
    const [, , c, d, e, f] = item.at;
    const [[left, y], size] = [
      point.parse(viewport.convertToViewportPoint(e, f)),
      Math.hypot(c, d),
    ];
    return {
      text: item.str,
      left,
      right: left + (turnOf(item) === turn ? item.width : size),
      y,
      size,
    };
  });
}

export async function readPdf(bytes: Uint8Array): Promise<DocumentText> {
  const pdf = await open(bytes);
  const filled = (await extractFormFields(pdf)).filter(({ value }) => value && value !== 'Off');
  const [layout, parts] = [new PageLayout(), new Array<DocumentPart>()];
  for (let number = 1; number <= pdf.numPages; number += 1) {
    const fields = filled
      .filter(({ pageNumber }) => (pageNumber ?? 1) === number)
      .map(({ name, value }) => [name, value ?? '']);
    const form =
      fields.length > 0 ? `\n\n${markdownTable([['Form field', 'Value'], ...fields])}` : '';
    parts.push({
      name: String(number),
      markdown: (layout.markdownOf(await piecesOn(pdf, number)) + form).trim(),
    });
  }
  return { unit: 'Page', parts };
}

export async function scansOf(
  bytes: Uint8Array,
  numbers: number[],
): Promise<(Uint8Array | undefined)[]> {
  const [pdf, { jpegOfPixels }] = await Promise.all([open(bytes), import('./pictures.js')]);
  const scans = [];
  for (const number of numbers) {
    const page = await pdf.getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    // A scan in several layers or strips is more than any one of them.
    const [image, ...others] = (await extractImages(pdf, number)).filter(
      ({ bounds }) => bounds.width * bounds.height > (width * height) / 20,
    );
    scans.push(image && others.length === 0 ? jpegOfPixels(image, page.rotate) : undefined);
    page.cleanup();
  }
  return scans;
}
