import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { textAt } from '../../../../domain/base/json.js';
import { afterReply, allRows, apply, previewAgain, withState, type Step } from './change-steps.js';
import { Notices } from './controls.js';
import type { Call, Host } from './host.js';
import { useLocale } from './locale.js';
import { Presented } from './presented.js';
import type { Reply } from './reply.js';
import type { Words } from './words.js';

type Action = { label: string; isMain?: boolean; run: () => Promise<Step> };

const canApply = ({ status }: Step): boolean => status === 'previewed' || status === 'notApproved';

function statusText({ status, isPartial }: Step, words: Words): string {
  if (isPartial && status === 'applied') return words.partlyApplied;
  return isPartial && status === 'undone' ? words.partlyUndone : words[status];
}

function toneOf({ status, isPartial }: Step): string {
  if (status === 'previewed' || status === 'empty') return 'quiet';
  return (status === 'applied' || status === 'undone') && !isPartial ? 'done' : 'warning';
}

/** After any trouble the way on is a fresh preview, so that no write is sent twice unseen. */
function actionsOf(host: Host, step: Step, words: Words): Action[] {
  const { call, shown, undo, undoes, status } = step;
  if (status === 'applied' && undo)
    return [{ label: words.undo, run: () => previewAgain(host, step, undo) }];
  if (!call || status === 'applied' || status === 'undone' || status === 'running') return [];
  const back =
    undoes && status !== 'unknown' ? [{ label: words.keep, run: async () => undoes }] : [];
  if (status === 'empty' || (canApply(step) && !shown?.presentation)) return back;
  if (!canApply(step))
    return [{ label: words.previewAgain, run: () => previewAgain(host, undoes, call) }, ...back];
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
  const { reply, status, shown, isPartial } = step;
  if (!reply) return null;
  if (status === 'failed' || status === 'unknown') return <Failure reply={reply} />;
  const warnings = shown?.presentation?.warnings ?? [];
  const isWritten = reply.facts?.kind === 'applied';
  return (
    <>
      <Notices notices={reply.facts?.notices.filter(({ text }) => !warnings.includes(text))} />
      {(isWritten || !shown?.presentation) && (
        <details open={isPartial === true || !isWritten}>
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
  call?: Call | undefined;
}

export function ChangeCard({ host, first, call }: Props): VNode {
  const { words } = useLocale();
  const [taken, setStep] = useState<Step>();
  const [isWorking, setWorking] = useState(false);
  // A second click can come before the next drawing, which is when state changes.
  const isBusy = useRef(false);
  const status = useRef<HTMLParagraphElement>(null);
  const drawn = afterReply({ call }, first);
  // The host may send the arguments after the answer.
  const step = taken ? { ...taken, call: taken.call ?? call } : drawn;
  const asksState = host.canCall() && drawn.shown?.lookUp !== undefined;
  const isChecking = asksState && !taken;
  const actions = host.canCall() && !isChecking ? actionsOf(host, step, words) : [];
  useEffect(() => {
    if (asksState) void withState(host, drawn).then(setStep);
  }, [first]);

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
      {step.shown?.presentation && (
        <Presented
          key={step.shown.lookUp?.previewId}
          presentation={step.shown.presentation}
          loadAll={host.canCall() && step.shown.lookUp ? () => allRows(host, step) : undefined}
        />
      )}
      <footer>
        <p
          ref={status}
          role="status"
          tabIndex={-1}
          class={isWorking || isChecking ? 'quiet' : toneOf(step)}
        >
          {isWorking ? words.working : isChecking ? words.checking : statusText(step, words)}
          {canApply(step) && !isChecking && actions.length === 0 && ` ${words.askInChat}`}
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
