import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { textAt } from '../../../../domain/base/json.js';
import { afterReply, apply, previewAgain, undoCall, type Step } from './change-steps.js';
import { Notes } from './controls.js';
import type { Call, Host } from './host.js';
import { useLocale } from './locale.js';
import { Presented } from './presented.js';
import type { Reply } from './reply.js';
import type { Words } from './words.js';

type Action = { label: string; isMain?: boolean; run: () => Promise<Step> };

const canApply = ({ status }: Step): boolean =>
  ['previewed', 'refreshed', 'notApproved'].includes(status);

const isPartial = ({ reply }: Step): boolean =>
  reply?.facts?.kind === 'applied' && !reply.facts.isComplete;

function statusText(step: Step, words: Words): string {
  if (step.status !== 'applied') return words[step.status];
  if (isPartial(step)) return step.undoes ? words.partlyUndone : words.partlyApplied;
  return step.undoes ? words.undone : words.applied;
}

function toneOf(step: Step): string {
  if (step.status === 'previewed') return 'quiet';
  return step.status === 'applied' && !isPartial(step) ? 'done' : 'warning';
}

/** After any trouble the way on is a fresh preview, so that no write is sent twice unseen. */
function actionsOf(host: Host, step: Step, words: Words): Action[] {
  const { call, preview, undoes, status } = step;
  if (status === 'applied') {
    const undo = undoCall(step);
    return undo
      ? [{ label: words.undo, run: () => previewAgain(host, { undoes: step }, undo) }]
      : [];
  }
  if (!call) return [];
  const back =
    undoes && status !== 'unknown' ? [{ label: words.keep, run: async () => undoes }] : [];
  if (!canApply(step))
    return [{ label: words.previewAgain, run: () => previewAgain(host, step, call) }, ...back];
  if (!preview?.presentation || !preview.consent) return back;
  const label = undoes ? words.applyUndo : words.apply;
  return [{ label, isMain: true, run: () => apply(host, step, call) }, ...back];
}

export function Failure({ reply: { value, text } }: { reply: Reply }): VNode {
  return (
    <div class="failure" lang="en">
      <p>{textAt(value, 'error', 'message') ?? text}</p>
      <p class="quiet">{textAt(value, 'error', 'next')}</p>
    </div>
  );
}

function Outcome({ step }: { step: Step }): VNode | null {
  const { words } = useLocale();
  const { reply, status, preview } = step;
  if (!reply) return null;
  if (status === 'failed' || status === 'unknown') return <Failure reply={reply} />;
  return (
    <>
      <Notes
        notes={reply.notes.filter((note) => !preview?.presentation?.warnings.includes(note))}
      />
      {(status === 'applied' || !preview?.presentation) && (
        <details open={isPartial(step) || status !== 'applied'}>
          <summary class="quiet">{words.answer}</summary>
          <pre>{JSON.stringify(reply.value, undefined, 2)}</pre>
        </details>
      )}
    </>
  );
}

interface Props {
  host: Host;
  /** The answer to the model's call: a preview, or a change that it applied. */
  first: Reply;
  call?: Call;
}

export function ChangeCard({ host, first, call }: Props): VNode {
  const { words } = useLocale();
  const [taken, setStep] = useState<Step>();
  const [isWorking, setWorking] = useState(false);
  // A second click can come before the next drawing, which is when state changes.
  const isBusy = useRef(false);
  const status = useRef<HTMLParagraphElement>(null);
  const step = taken ?? afterReply({ call }, first);
  const actions = host.canCall() ? actionsOf(host, step, words) : [];

  async function press({ run }: Action, clicks: number): Promise<void> {
    // The second half of a double click may land on the button that took this one's place.
    if (isBusy.current || clicks > 1) return;
    isBusy.current = true;
    setWorking(true);
    // So that a held Enter presses nothing more, and Tab goes on from here.
    status.current?.focus();
    setStep(await run());
    setWorking(false);
    isBusy.current = false;
  }

  return (
    <>
      {step.preview?.presentation && <Presented presentation={step.preview.presentation} />}
      <footer>
        <p ref={status} role="status" tabIndex={-1} class={isWorking ? 'quiet' : toneOf(step)}>
          {isWorking ? words.working : statusText(step, words)}
          {canApply(step) && actions.length === 0 && ` ${words.askInChat}`}
        </p>
        {actions.map((action) => (
          <button
            type="button"
            class={action.isMain ? 'action main' : 'action'}
            disabled={isWorking}
            onClick={({ detail }) => void press(action, detail)}
          >
            {action.label}
          </button>
        ))}
      </footer>
      <Outcome step={step} />
    </>
  );
}
