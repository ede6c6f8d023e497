import { SuppaError, toSuppaError } from '../errors.js';
import { omitKeys, textAt } from '../json.js';
import type { Bookshelf } from '../ports/bookshelf.js';
import type { Clock } from '../ports/clock.js';
import type { LegacyConnector } from '../ports/legacy-api.js';
import type { LocalFiles } from '../ports/local-files.js';
import type { Logger } from '../ports/logger.js';
import type { SourceReader } from '../ports/source-reader.js';
import type { SuppaApi } from '../ports/suppa-api.js';
import { explainingReads, explainingWrites } from '../query/explain-refusals.js';
import type { SchemaCache } from '../schema/schema-cache.js';
import { Schemas } from '../schema/schemas.js';
import type { SessionOptions, SessionParts } from '../session/session.js';
import { Session } from '../session/session.js';
import { nearestHint } from '../text/nearest.js';
import { quote } from '../text/quote.js';
import { Calendar } from '../time/calendar.js';
import { fitAnswer, fitText } from '../trimming/fit-answer.js';
import { WrittenValues } from '../trimming/long-values.js';
import type { Answer, Image, Output } from './answer.js';
import { argumentSpecs, pipelineArguments } from './argument-specs.js';
import type { CallContext, Progress, RowLimits, Shell } from './call-context.js';
import { holdAtGate, type GatedCall } from './confirm-gate.js';
import type { Operation } from './define-operation.js';
import { executePlan } from './execute-plan.js';
import type { Plan } from './plan.js';
import { assertAllowed } from './policy.js';
import { readArguments } from './read-arguments.js';
import { enforcePolicy, forgetSchemas, logSteps, rememberValues } from './step-watchers.js';
import { throttleProgress } from './throttle-progress.js';

export interface CallOptions extends RowLimits, SessionOptions {
  shell?: Shell | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** The most characters in the answer's JSON and its notes together. */
  maxChars?: number | undefined;
}

/** What the driving adapters need of the core. */
export interface Core {
  /** Fails with a `SuppaError`, and with nothing else. */
  call(name: string, given: Record<string, unknown>, options?: CallOptions): Promise<Answer>;
}

export interface PipelineParts extends SessionParts {
  operations: readonly Operation[];
  /** This machine's files: all of them, and those that an agent may reach. */
  disk: { whole: LocalFiles; confined: LocalFiles };
  bookshelf: Bookshelf;
  sources: SourceReader;
  legacy: LegacyConnector;
  schemaCache: SchemaCache;
  clock: Clock;
  logger: Logger;
}

interface OpenCall {
  api: SuppaApi;
  context: CallContext;
  report: { notes: Set<string>; complete: boolean; images: Image[] };
}

/** The one way into an operation: read arguments, apply policy, preview or apply, trim. */
export class Pipeline implements Core {
  constructor(private readonly parts: PipelineParts) {}

  async call(
    name: string,
    given: Record<string, unknown>,
    options: CallOptions = {},
  ): Promise<Answer> {
    try {
      return await this.run(this.find(name), given, options);
    } catch (error) {
      const failure = toSuppaError(error);
      if (failure.code === 'internal' && error instanceof Error) {
        this.parts.logger.log('error', `${name}: ${error.stack ?? error.message}`);
      }
      throw failure;
    }
  }

  private async run(
    operation: Operation,
    given: Record<string, unknown>,
    options: CallOptions,
  ): Promise<Answer> {
    assertAllowed(operation.name, operation.effect, this.parts.settings);
    const consent = readArguments(given, argumentSpecs(operation));
    const taken = Object.keys(pipelineArguments(operation));
    const args = omitKeys(consent, taken);
    const behave = operation.bind(args);

    const open = await this.open(
      options,
      taken.includes('tenant') ? textAt(consent, 'tenant') : undefined,
    );
    const outcome = await behave(open.context);
    const output =
      'plan' in outcome
        ? await this.settle(
            outcome.plan,
            { operation, args, consent, tenant: open.context.tenant },
            open,
          )
        : outcome.result;

    const { notes, complete, images } = open.report;
    const answer =
      typeof output === 'string'
        ? fitText(output, Number(args.offset ?? 0), [...notes], options.maxChars)
        : fitAnswer(output, [...notes], options.maxChars);
    return { ...answer, complete, ...(images.length > 0 && { images }) };
  }

  private find(name: string): Operation {
    const { operations } = this.parts;
    const operation = operations.find((candidate) => candidate.name === name);
    if (operation) return operation;
    const names = operations.map((candidate) => candidate.name);
    throw new SuppaError(
      'unknown_operation',
      `There is no operation ${quote(name)}.${nearestHint(name, names)}`,
      'List the tools, or run `suppa help`.',
    );
  }

  private async open(options: CallOptions, named: string | undefined): Promise<OpenCall> {
    const { settings, connector, schemaCache, clock, disk, bookshelf } = this.parts;
    const { signal, maxRecords, all } = options;
    const report: OpenCall['report'] = { notes: new Set(), complete: true, images: [] };
    const note = (text: string): void => void report.notes.add(text);
    const session = new Session(this.parts, options);
    const { tenant } = await session.choose(named);
    const api = await connector.open({ tenant, signal, note });
    const schemas = new Schemas(api, schemaCache, tenant);
    const context: CallContext = {
      tenant,
      shell: options.shell ?? 'library',
      session,
      records: explainingReads(api.records, schemas),
      schemas,
      files: { download: (file, variant) => api.files.download(file, variant) },
      disk: options.shell === 'mcp' ? disk.confined : disk.whole,
      bookshelf,
      sources: this.parts.sources,
      legacy: () => this.parts.legacy.open(signal),
      // A server's --tenant is a fence, but the command's only says which tenant is the current one.
      elsewhere: async (name) =>
        (
          await this.open(
            { ...options, tenant: options.shell === 'mcp' ? options.tenant : undefined },
            name,
          )
        ).context,
      identify: () => api.identify(),
      calendar: new Calendar(clock.now(), settings.timeZone),
      language: settings.language,
      titleLanguages: settings.titleLanguages,
      limits: { maxRecords, all },
      signal,
      note,
      showImage: (image) => void report.images.push(image),
      progress: throttleProgress(options.onProgress),
      markIncomplete: () => void (report.complete = false),
    };
    return { api, context, report };
  }

  private async settle(plan: Plan, call: GatedCall, { api, context }: OpenCall): Promise<Output> {
    if (plan.deletes)
      assertAllowed(`the deletes in this ${call.operation.name}`, 'delete', this.parts.settings);
    const held = await holdAtGate(plan, call);
    if (held) {
      if ('confirmation_required' in held) context.markIncomplete();
      return held;
    }
    const written = new WrittenValues();
    const writers = { ...api, records: explainingWrites(api.records, context.schemas) };
    const result = await executePlan(plan, writers, [
      enforcePolicy(this.parts.settings),
      logSteps(this.parts.logger, `${call.tenant.alias} ${call.operation.name}`),
      rememberValues(written),
      forgetSchemas(context.schemas),
    ]);
    plan.warnings?.forEach(context.note);
    return written.markEchoes(result);
  }
}
