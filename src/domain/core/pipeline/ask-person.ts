import { hasCode, messageOf, SuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { Person } from '../../ports/person.js';
import { forgetLookUps } from '../call/call-context.js';
import type { ChangedRow } from '../call/changed-row.js';
import { unanswered } from '../policy/approval.js';
import { presentationText } from '../presentation/presentation-text.js';
import type { Entry } from '../previews/kept-formats.js';
import { refusal } from '../settings/policy.js';
import { applyOnce } from './apply-once.js';
import { prepareAsShown, type Prepared } from './prepare.js';
import { presentationOf, shownChange } from './show-change.js';
import type { TrackedCall } from './write-call.js';

async function obtainApproval(
  call: TrackedCall,
  prepared: Prepared,
  person: Person,
): Promise<void> {
  async function ask(rows?: ChangedRow[]): ReturnType<Person['approve']> {
    const presentation = await presentationOf(call, await shownChange(call, prepared, rows));
    const offersAll = !rows && presentation.sample !== undefined;
    const change = { presentation, previewId: prepared.id, offersAll };
    return person
      .approve(presentationText(presentation), call.context.signal, change)
      .catch((error: unknown) => {
        throw hasCode(error, 'not_approved') ? error : unanswered(messageOf(error));
      });
  }
  const first = await ask();
  if ((first === 'show all' ? await ask(prepared.change.rows) : first) === true) return;
  throw new SuppaError(
    'not_approved',
    'The person did not approve this change. Nothing was written.',
    'Ask what they want instead. Do not repeat the call unasked.',
  );
}

/** Puts a change to the person, and applies it if they agree and it is still as they saw it. */
export async function applyApproved(
  call: TrackedCall,
  prepared: Prepared,
  open: Entry | undefined,
): Promise<Json> {
  const { person } = call.options;
  if (!person)
    throw refusal(
      'SUPPA_CONFIRM=person needs a person to approve each write, and none can be asked here.',
      'Use a host that supports MCP elicitation, or run the command on a terminal.',
    );
  await obtainApproval(call, prepared, person);
  // A person may take minutes, in which somebody else can change the records.
  await call.claims.enforce();
  forgetLookUps(call.context);
  return applyOnce(call, await prepareAsShown(call, prepared.id), open);
}
