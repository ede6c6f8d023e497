import type { Element } from '@xmldom/xmldom';
import { markdownTable } from '../../../domain/base/text/markdown-table.js';
import type { DocumentText } from '../../../domain/ports/documents.js';
import { allNamed, attributeOf, childAt, childrenOf, type OfficeFile } from './office-file.js';

const MAIN = 'ppt/presentation.xml';

const textOf = (paragraph: Element): string =>
  childrenOf(paragraph)
    .map((run) => (run.localName === 'br' ? '\n' : (childAt(run, 't')?.textContent ?? '')))
    .join('')
    .trim();

function roleOf(shape: Element): string | undefined {
  const placeholder = childAt(shape, 'nvSpPr', 'nvPr', 'ph');
  return placeholder && (attributeOf(placeholder, 'type') ?? 'body');
}

function shapeText(shape: Element): string {
  const [role, paragraphs] = [roleOf(shape), allNamed(shape, 'p').filter(textOf)];
  if (role === 'title' || role === 'ctrTitle')
    return paragraphs.length > 0
      ? `# ${paragraphs.map(textOf).join(' ').replaceAll('\n', ' ')}`
      : '';
  const lines = paragraphs.map((paragraph) => {
    const settings = childAt(paragraph, 'pPr');
    const hasBullet =
      childrenOf(settings, 'buChar', 'buAutoNum').length > 0 ||
      (role === 'body' && !childAt(settings, 'buNone'));
    const depth = Math.min(8, Math.abs(Number(attributeOf(settings, 'lvl')) || 0));
    return `${hasBullet ? `${'  '.repeat(depth)}- ` : ''}${textOf(paragraph)}`;
  });
  return role === 'sldNum' ? '' : lines.join('\n');
}

function blocksOf(parent: Element | undefined): string[] {
  return childrenOf(parent).flatMap((element) => {
    const name = element.localName;
    if (name === 'sp') return shapeText(element) || [];
    if (name === 'pic' || name === 'chart') return name === 'pic' ? '[picture]' : '[chart]';
    if (name !== 'tbl') return name === 'Fallback' ? [] : blocksOf(element);
    return markdownTable(
      childrenOf(element, 'tr').map((row) =>
        childrenOf(row, 'tc').map((cell) => allNamed(cell, 'p').map(textOf).join('\n')),
      ),
    );
  });
}

function notesOf(file: OfficeFile, slide: string): string[] {
  const { part = '' } = file.related(slide).find(({ type }) => type === 'notesSlide') ?? {};
  const shapes = allNamed(file.xml(part), 'sp').filter((shape) => roleOf(shape) === 'body');
  const text = shapes
    .flatMap((shape) => allNamed(shape, 'p').map(textOf))
    .join('\n')
    .trim();
  return text ? [`Notes: ${text}`] : [];
}

/** In the presentation's order, which the names of the parts do not follow. */
export function readPptx(file: OfficeFile): DocumentText {
  const related = file.related(MAIN);
  const parts = childrenOf(childAt(file.xml(MAIN), 'sldIdLst')).map((slide, at) => {
    const { part = '' } = related.find(({ id }) => id === slide.getAttribute('r:id')) ?? {};
    const blocks = [...blocksOf(childAt(file.xml(part), 'cSld', 'spTree')), ...notesOf(file, part)];
    return { name: String(at + 1), markdown: blocks.join('\n\n') };
  });
  return { unit: 'Slide', parts };
}
