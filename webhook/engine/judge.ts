/** Runs every rule that applies to an object. */

import type { ClusterState } from '../kube/cluster-state.ts';
import { groupBy } from '../kube/memo.ts';
import { type KubeObject, referenceTo } from '../kube/object.ts';
import type { Mode } from '../rules/config-schema.ts';
import type { Rule, Rulebook } from '../rules/rulebook.ts';
import { type Candidate, candidatesOf } from './compile/candidates.ts';
import { enforcedSeverity, isStrict, modeOf, namespaceSettingsOf, withWaiver } from './enforcement.ts';
import { Evaluator, type RuleResult, type Violation } from './evaluate/evaluate.ts';
import type { Evaluation, RequestAttributes } from './evaluate/evaluation.ts';
import { firstMatch, occasionOf } from './evaluate/matching.ts';
import { describeResult, type Trace } from './evaluate/trace.ts';
import type { Result, RuleFailure, Severity, UnknownCheck, WaivedFinding } from './finding.ts';

export interface JudgeOptions {
  /** Without one, guards do not run. On DELETE, the judged object is the old one. */
  readonly request?: RequestAttributes;
  readonly only?: (rule: Rule) => boolean;
}

/** What lasts for a run or a review. */
export interface EngineContext {
  readonly rulebook: Rulebook;
  readonly state: ClusterState;
  /** Milliseconds since the epoch, for the expiry of waivers and the deadline of rules. */
  readonly now: () => number;
  readonly trace?: Trace;
  /** How often a rule runs before it gets a screen. It changes the speed, and no result. */
  readonly screenAfter?: number;
  /** A rule that passed its limits once is not tried on each of ten thousand more objects. */
  readonly runaways: Map<Rule, RuleFailure>;
}

/** Field by field: on Node 20 a spread gives each copy a hidden class of its own, which slows every fact that reads it. */
function stateFor({ objects, settings, drivers, images, memo }: ClusterState, admitting?: KubeObject): ClusterState {
  return { objects, settings, drivers, images, memo, admitting };
}

interface Judged extends Result {
  readonly object: KubeObject;
  readonly violations: readonly Violation[];
}

/** One object on its way through its rules. */
class Judgement {
  readonly candidates: readonly Candidate[];
  readonly #only: JudgeOptions['only'];
  readonly #settings: ReturnType<typeof namespaceSettingsOf>;
  readonly #evaluation: Evaluation;
  readonly #evaluator: Evaluator;
  readonly #violations: Violation[] = [];
  readonly #waived: WaivedFinding[] = [];
  readonly #unknown: UnknownCheck[] = [];
  readonly #failures: RuleFailure[] = [];

  constructor(
    private readonly context: EngineContext,
    private readonly object: KubeObject,
    { request, only }: JudgeOptions,
    withEdits = false,
  ) {
    const { rulebook, now, screenAfter } = context;
    this.candidates = candidatesOf(rulebook, occasionOf(object, request));
    this.#only = only;
    this.#settings = namespaceSettingsOf(rulebook.config, object);
    const state = stateFor(context.state, request && object);
    this.#evaluation = { object, state, request, now, withEdits, screenAfter };
    this.#evaluator = new Evaluator(this.#evaluation);
  }

  apply(candidate: Candidate): void {
    const { rule } = candidate.program;
    if (this.#only && !this.#only(rule)) return;
    const { trace } = this.context;
    const tracing = trace && trace.rule === rule.name ? trace : undefined;
    const result = this.#run(candidate, tracing);
    if (result) this.#record(rule, result, tracing);
  }

  finish(): Judged {
    const { rulebook, trace } = this.context;
    const judged = {
      object: this.object,
      violations: this.#violations,
      findings: this.#violations.map(({ finding }) => finding),
      waived: this.#waived,
      unknown: this.#unknown,
      failures: this.#failures,
    };
    if (trace)
      for (const line of describeResult(rulebook, trace.rule, this.#evaluation, judged))
        trace.onStep(this.object, line, 0);
    return judged;
  }

  #modeOf(rule: Rule): Mode {
    return modeOf(this.context.rulebook.config, this.#settings, rule);
  }

  #severityOf(rule: Rule, { finding }: Violation): Severity {
    return enforcedSeverity(this.context.rulebook.config, this.#modeOf(rule), finding.severity);
  }

  #run({ program, matches }: Candidate, tracing?: Trace): RuleResult | undefined {
    const { rule } = program;
    const { runaways } = this.context;
    if ((this.#settings ? this.#modeOf(rule) : program.mode) === 'off') return undefined;
    const match = firstMatch(matches, this.object);
    if (!match) return undefined;
    const runaway = runaways.size > 0 ? runaways.get(rule) : undefined;
    if (runaway) return { violations: [], unknown: [], failure: { ...runaway, object: referenceTo(this.object) } };
    const result = this.#evaluator.evaluate(program, match, tracing);
    if (result?.overran && result.failure) runaways.set(rule, result.failure);
    return result;
  }

  /** The topics that the rules it yields to have findings on. Findings are rare, so those rules are simply run again. */
  #takenTopics(yielding: Rule): Map<unknown, string> {
    // What the user has set to deny must not pass because another rule only warns of it.
    const mustDeny = this.#modeOf(yielding) === 'deny';
    const taken = new Map<unknown, string>();
    for (const other of this.candidates) {
      const { rule } = other.program;
      for (const violation of (yielding.spec.yieldsTo?.includes(rule.name) && this.#run(other)?.violations) || []) {
        if (!mustDeny || this.#severityOf(rule, violation) === 'error') taken.set(violation.topic, rule.name);
      }
    }
    return taken;
  }

  #record(rule: Rule, { violations, unknown, failure }: RuleResult, tracing?: Trace): void {
    if (failure) {
      this.#failures.push(failure);
      return;
    }
    for (const check of unknown) this.#unknown.push(check);
    if (violations.length === 0) return;
    const { rulebook, now } = this.context;
    const taken = this.#takenTopics(rule);
    for (const violation of violations) {
      const preferred = taken.get(violation.topic);
      if (preferred) {
        tracing?.onStep(this.object, `its finding yields to that of ${preferred}`, 0);
        continue;
      }
      const severity = this.#severityOf(rule, violation);
      const strictly = isStrict(rulebook.config, this.#modeOf(rule), rule) && { restsOn: undefined };
      const finding = withWaiver(rulebook.config, this.object, { ...violation.finding, severity, ...strictly }, now);
      if ('reason' in finding) this.#waived.push(finding);
      else this.#violations.push({ ...violation, finding });
    }
  }
}

export function judge(context: EngineContext, object: KubeObject, options: JudgeOptions, withEdits = false): Judged {
  const judgement = new Judgement(context, object, options, withEdits);
  for (const candidate of judgement.candidates) judgement.apply(candidate);
  return judgement.finish();
}

/** Runs one rule on all the objects before the next. The code of all rules does not fit in a processor's cache. */
export function judgeTogether(
  context: EngineContext,
  objects: readonly KubeObject[],
  optionsOf: (object: KubeObject) => JudgeOptions,
): Judged[] {
  const judgements = objects.map((object) => new Judgement(context, object, optionsOf(object)));
  for (const [candidates, alike] of groupBy(judgements, ({ candidates }) => [candidates]))
    for (const candidate of candidates) for (const judgement of alike) judgement.apply(candidate);
  return judgements.map((judgement) => judgement.finish());
}
