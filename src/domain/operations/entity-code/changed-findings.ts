import type { Application, Decorator, Spot } from '../../ports/source-reader.js';
import type { CodeFinding } from './judge-code.js';

/** A finding that can be told again after its code has moved, within a file or to another. */
export type KnownFinding = CodeFinding & { identity: string };

/** The end of a message that points at some other place, which may move too. */
const OTHER_PLACE = / \((edit|also in|first in) .*\)$/;

const isInOrder = (a: Spot, b: Spot): boolean =>
  a.file === b.file && (a.line - b.line || a.column - b.column) <= 0;

/** From its first decorator to its name. */
const spans = ({ decorators, at }: { decorators: Decorator[]; at: Spot }, spot: Spot): boolean =>
  isInOrder(decorators[0]?.at ?? at, spot) && isInOrder(spot, at);

function declarationAt(spot: Spot, { classes }: Application): string | undefined {
  for (const owner of classes.filter(({ at }) => at.file === spot.file)) {
    if (spans(owner, spot)) return owner.name;
    const property = owner.properties.find((one) => spans(one, spot));
    if (property) return `${owner.name}.${property.name}`;
  }
  return undefined;
}

/** A finding is known by its class and property. Elsewhere, as in a seed, by the words of its line. */
export function identified(
  findings: CodeFinding[],
  application: Application,
  textOf: (file: string) => string,
): KnownFinding[] {
  const wordsAt = ({ file, line }: Spot): string | undefined => {
    const lines = file.endsWith('.ts') ? textOf(file).split('\n') : [];
    return lines[line - 1]?.replace(/[\s'",;]/g, '');
  };
  return findings.map((finding) => ({
    ...finding,
    identity: JSON.stringify([
      finding.code,
      finding.message.replace(OTHER_PLACE, ''),
      declarationAt(finding, application) ?? wordsAt(finding),
    ]),
  }));
}

function unmatched(
  findings: KnownFinding[],
  others: KnownFinding[],
  keyOf: (finding: KnownFinding) => string,
): KnownFinding[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return findings.filter((finding) => {
    const count = left.get(keyOf(finding)) ?? 0;
    left.set(keyOf(finding), count - 1);
    return count <= 0;
  });
}

/** Each old finding excuses one: in its own file if it is still there, or else where it has moved. */
export function withoutOld(findings: KnownFinding[], old: KnownFinding[]): KnownFinding[] {
  const inFile = ({ file, identity }: KnownFinding): string => file + identity;
  return unmatched(
    unmatched(findings, old, inFile),
    unmatched(old, findings, inFile),
    ({ identity }) => identity,
  );
}
