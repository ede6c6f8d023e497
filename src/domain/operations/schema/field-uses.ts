import { unlessRefused } from '../../base/errors.js';
import { objectOr, textAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { entityIn, entityOfGraph } from '../../core/read/graph-values.js';
import { readListing } from '../../core/read/read-listing.js';
import { inLanguage } from '../../core/read/titles.js';
import type { Automation, Graph } from '../../ports/automations.js';
import type { Form } from '../../ports/forms.js';
import { everyForm, formUses } from './forms-using-field.js';

/** Its nodes may name the field in a parameter or in an expression. */
function graphUses(graph: Graph | undefined, entity: string, field: string): boolean {
  if (!graph?.nodes.some((node) => entityIn(node) === entity)) return false;
  return graph.nodes.some(({ parameters }) => {
    const { field: compared, fieldName, fields, values } = parameters;
    const paths = [
      compared,
      fieldName,
      ...[fields].flat(),
      ...Object.keys({ ...objectOr(fields), ...objectOr(values) }),
    ].flatMap((path) => textAt(path)?.split('.')[0] ?? []);
    const isOwn =
      (textAt(parameters.entity ?? parameters.entityName) ?? entityOfGraph(graph)) === entity;
    return (
      (isOwn && paths.includes(field)) ||
      (JSON.stringify(parameters).match(/(?<=\.)\w+/g) ?? []).some((word) => word === field)
    );
  });
}

/** The forms and automations that use each field, read once. */
export class FieldUses {
  private constructor(
    private readonly language: string,
    private readonly forms: Form[],
    private readonly automations: Automation[],
  ) {}

  static async read(context: ReadContext): Promise<FieldUses> {
    const [forms, automations] = await Promise.all([
      unlessRefused(everyForm(context)),
      unlessRefused(readListing(context, context.codecs.automations.automations())),
    ]);
    if (!forms || !automations)
      context.note(
        forAgent(
          'left_out',
          `${forms ? 'Automations' : 'Forms'} could not be read, so their uses of fields are not named.`,
        ),
      );
    return new FieldUses(context.language, forms ?? [], automations ?? []);
  }

  of(entity: string, field: string): string[] {
    const [form, automation] =
      this.language === 'uk' ? ['форма', 'автоматизація'] : ['form', 'automation'];
    return [
      ...this.forms
        .filter((one) => formUses(one, entity, field))
        .map(({ id, name }) => `${quote(inLanguage(name, this.language))} (${form} ${id})`),
      ...this.automations
        .filter(({ draft, published }) =>
          [draft, published].some((graph) => graphUses(graph, entity, field)),
        )
        .map(({ summary }) => `${quote(summary.name)} (${automation} ${summary.id})`),
    ];
  }
}
