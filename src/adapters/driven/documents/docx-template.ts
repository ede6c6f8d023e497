import Docxtemplater from 'docxtemplater';
import PizZip from 'pizzip';
import * as z from 'zod';
import { listSome } from '../../../domain/base/text/quote.js';
import type { Placeholder, TemplateScope } from '../../../domain/ports/documents.js';
import type { OfficeFile } from './office-file.js';
import type { Template } from './template.js';

type Tag = { tag: string; isSection: boolean; isInverted: boolean };

const explanation = z.object({ properties: z.object({ explanation: z.string() }) });
const failures = z.object({ properties: z.object({ errors: z.array(explanation) }) });
const tagFacts = z.object({
  tag: z.object({ module: z.string().optional(), inverted: z.boolean().optional() }),
});

function render<Scope>(
  bytes: Uint8Array,
  root: Scope,
  valueOf: (scope: Scope, tag: Tag) => string | Scope[],
): Docxtemplater<PizZip> {
  function parser(tag: string, facts?: unknown): { get: (scope: Scope) => string | Scope[] } {
    const { module, inverted = false } = tagFacts.safeParse(facts).data?.tag ?? {};
    // The library would put such a value in as XML. With its sign back, no field has that name.
    const name = module === 'rawxml' ? `@${tag}` : tag.trim();
    return {
      get: (scope) =>
        valueOf(scope, { tag: name, isSection: module === 'loop', isInverted: inverted }),
    };
  }
  try {
    const options = {
      parser,
      paragraphLoop: true,
      linebreaks: true,
      stripInvalidXMLChars: true,
      errorLogging: false,
    };
    return new Docxtemplater(new PizZip(bytes), options).render(root);
  } catch (error) {
    const said = failures
      .safeParse(error)
      .data?.properties.errors.map(({ properties }) => properties.explanation);
    throw said ? new Error(listSome(said, 3)) : error;
  }
}

/** Shows each section once, and notes what it is asked for. */
function placeholdersIn(bytes: Uint8Array): Placeholder[] {
  const root = { inner: new Array<Placeholder>() };
  render(bytes, root, ({ inner }, { tag, isSection, isInverted }) => {
    const section = { inner: new Array<Placeholder>() };
    inner.push({ tag, ...(isSection && section) });
    if (!isSection) return '';
    return isInverted ? [] : [section];
  });
  return root.inner;
}

export const docxTemplate = (bytes: Uint8Array, file: OfficeFile): Template => ({
  get placeholders() {
    if (/\{.*\}/s.test(file.xml('word/endnotes.xml')?.textContent ?? ''))
      throw new Error('a placeholder cannot stand in an endnote');
    return placeholdersIn(bytes);
  },
  fill: (scope) =>
    render<TemplateScope>(bytes, scope, ({ values, sections }, { tag, isSection }) =>
      isSection ? (sections[tag] ?? []) : (values[tag]?.text ?? ''),
    ).toUint8Array({
      compression: 'DEFLATE',
    }),
});
