import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { toHtml } from '../../../../src/domain/base/text/html.js';
import { withoutAccessKeys } from '../../../../src/domain/core/trimming/access-keys.js';
import { withoutLiveMarks } from '../../../../src/domain/core/trimming/live-relations.js';
import {
  holdsMarker,
  markArgumentEchoes,
  WrittenValues,
} from '../../../../src/domain/core/trimming/long-values.js';
import { withoutSecondDescription } from '../../../../src/domain/core/trimming/second-description.js';
import { withStatusWord } from '../../../../src/domain/core/trimming/stage-status.js';
import { holds, record } from '../../../support/seeded.js';

const ACCESS = { $readAccess: ['id'], $updateAccess: [], $instanceAccess: {} };
const long = fc.string({ minLength: 201, maxLength: 400 });
const short = fc.string({ maxLength: 200 });

test('access keys go from a record and from each row, and from nowhere else', () => {
  holds(
    fc.property(record, (fields) => {
      const kept = { ...fields, $other: 1, stored: { ...ACCESS }, list: [{ ...ACCESS }] };
      expect(withoutAccessKeys({ ...kept, ...ACCESS })).toEqual(kept);
      expect(withoutAccessKeys([{ ...ACCESS, ...kept }, kept])).toEqual([kept, kept]);
    }),
  );
});

describe('long values', () => {
  test('a preview sizes only what the arguments hold word for word', () => {
    holds(
      fc.property(long, short, (sent, brief) => {
        const proposed = { sent, brief, changed: `${sent}!` };
        expect(markArgumentEchoes(proposed, { fields_json: { sent, brief } })).toEqual({
          ...proposed,
          sent: `<${sent.length} chars — unchanged from this call's arguments>`,
        });
      }),
    );
  });

  test('an echo is sized only when that field came back byte for byte', () => {
    holds(
      fc.property(long, short, (text, brief) => {
        const written = new WrittenValues();
        written.add({ same: text, normalised: text, brief });
        const echo = {
          same: text,
          normalised: `${text} `,
          unwritten: text,
          brief,
          json: { same: text },
        };
        const marked = written.markEchoes(echo);
        expect(marked).toEqual({
          ...echo,
          same: `<${text.length} chars — identical to the value this call wrote>`,
        });
        expect([holdsMarker(marked), holdsMarker(echo)]).toEqual([true, false]);
      }),
    );
  });
});

test('deletedAt goes only where it is null, unasked, and in a relation of the projection', () => {
  const projection = {
    one: { id: true, deep: { id: true }, json: true },
    many: { id: true },
    asked: { deletedAt: true },
    json: true,
  };
  holds(
    fc.property(record, fc.option(fc.string()), (data, deletedAt) => {
      const json = { ...data, deletedAt: null };
      const row = (mark) => ({
        id: 1,
        deletedAt: null,
        json,
        one: { id: 2, ...mark, json, deep: { id: 3, ...mark } },
        many: [{ id: 4, ...mark }],
        asked: { deletedAt },
      });
      expect(withoutLiveMarks(row({ deletedAt }), projection)).toEqual(
        row(deletedAt === null ? {} : { deletedAt }),
      );
    }),
  );
});

test("a stage's status becomes its value, and nothing else changes", () => {
  holds(
    fc.property(record, fc.string(), (stage, value) => {
      expect(withStatusWord({ ...stage, status: { id: 9, value } })).toEqual({
        ...stage,
        status: value,
      });
      expect(withStatusWord({ ...stage, status: null })).toEqual({ ...stage, status: null });
    }),
  );
});

test('plainDescription goes only when it is exactly the HTML without its tags', async () => {
  await holds(
    fc.asyncProperty(fc.string(), async (text) => {
      const task = { id: 1, htmlDescription: await toHtml(`A${text}`) };
      expect(withoutSecondDescription({ ...task, plainDescription: `A${text}` })).toEqual(task);
      const differing = { ...task, plainDescription: `A${text} ` };
      expect(withoutSecondDescription(differing)).toEqual(differing);
    }),
  );
});
