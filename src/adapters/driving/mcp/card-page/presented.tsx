import type { VNode } from 'preact';
import type { Line, Piece, Presentation } from '../../../../domain/ports/presentation.js';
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

export function Presented({ presentation }: { presentation: Presentation }): VNode {
  const { language, action, subject, tenant, facts, sections, warnings } = presentation;
  return (
    <article lang={language}>
      <p class="quiet">
        {action} · {tenant}
      </p>
      <h1>{subject}</h1>
      {facts.map((fact) => (
        <p class="fact">{fact}</p>
      ))}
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
