import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Line, Piece, Presentation, Section } from '../../../../domain/ports/presentation.js';
import { useLocale } from './locale.js';

/** Screen readers pass over `del` and `ins`, so each says in hidden words what it is. */
function Marked({ text, mark, says }: Piece & { says?: string }): VNode {
  const { words } = useLocale();
  if (!mark) return <>{text}</>;
  const Tag = mark === 'removed' ? 'del' : 'ins';
  return (
    <>
      <span class="spoken"> {says ?? words[mark]}: </span>
      <Tag>{text}</Tag>
    </>
  );
}

function Sides({ now, after, diff }: Line): VNode {
  const { words } = useLocale();
  if (diff)
    return (
      <>
        {diff.map((piece) => (
          <Marked {...piece} />
        ))}
      </>
    );
  if (now === null || after === null) return <>{now ?? after}</>;
  return (
    <>
      <Marked text={now} mark="removed" says={words.now} /> <span aria-hidden="true">→</span>{' '}
      <Marked text={after} mark="added" says={words.after} />
    </>
  );
}

interface Props {
  presentation: Presentation;
  /** Gets the sections of all the rows, where the presentation has a sample. */
  loadAll: (() => Promise<Section[]>) | undefined;
}

export function Presented({ presentation, loadAll }: Props): VNode {
  const { words } = useLocale();
  const { language, action, subject, tenant, facts, sample, warnings } = presentation;
  const [all, setAll] = useState<Section[] | 'loading'>();
  const rows = Array.isArray(all) && sample && all.length > sample.shown ? all : undefined;
  const rest = presentation.sections.slice(sample?.shown);
  const sections = rows ? [...rows, ...rest] : presentation.sections;
  async function toggle(): Promise<void> {
    setAll(rows ? undefined : 'loading');
    if (!rows) setAll(await loadAll?.());
  }
  return (
    <article lang={language}>
      <p class="quiet">
        {action} · {tenant}
      </p>
      <h1>{subject}</h1>
      {facts.map((fact) => (
        <p class="fact">{fact}</p>
      ))}
      {sample && rows?.length !== sample.total && (
        <p class="fact">
          {Array.isArray(all)
            ? words.keptRows(rows?.length ?? sample.shown, sample.total)
            : sample.text}
        </p>
      )}
      {sample && loadAll && (
        <button
          type="button"
          class="more"
          aria-expanded={rows !== undefined}
          disabled={all === 'loading'}
          onClick={() => void toggle()}
        >
          {rows ? words.showFewer : words.showAll(sample.total)}
        </button>
      )}
      {sections.map(({ title, lines }) => (
        <section>
          {title !== null && <h2>{title}</h2>}
          <dl class="lines">
            {lines.map((line) => (
              <div>
                <dt class="quiet">{line.label}</dt>
                <dd>
                  <Sides {...line} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
      {warnings.map((warning) => (
        <p class="warning">{warning}</p>
      ))}
    </article>
  );
}
