/** Runs every rule that applies to an object. */

import type { ClusterState } from '../kube/cluster-state.ts';
import { type KubeObject, referenceTo } from '../kube/object.ts';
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

export function judge(
  context: EngineContext,
  object: KubeObject,
  { request, only }: JudgeOptions,
  withEdits = false,
): Result & { readonly violations: readonly Violation[] } {
  const { rulebook, now, trace, screenAfter, runaways } = context;
  const { config } = rulebook;
  const candidates = candidatesOf(rulebook, occasionOf(object, request));
  const settings = namespaceSettingsOf(config, object);
  const state = stateFor(context.state, request && object);
  const evaluation: Evaluation = { object, state, request, now, withEdits, screenAfter };
  const evaluator = new Evaluator(evaluation);

  function run({ program, matches }: Candidate, tracing?: Trace): RuleResult | undefined {
    const { rule } = program;
    if ((settings ? modeOf(config, settings, rule) : program.mode) === 'off') return undefined;
    const match = firstMatch(matches, object);
    if (!match) return undefined;
    const runaway = runaways.size > 0 ? runaways.get(rule) : undefined;
    if (runaway) return { violations: [], unknown: [], failure: { ...runaway, object: referenceTo(object) } };
    const result = evaluator.evaluate(program, match, tracing);
    if (result?.overran && result.failure) runaways.set(rule, result.failure);
    return result;
  }

  function severityOf(rule: Rule, { finding }: Violation): Severity {
    return enforcedSeverity(config, modeOf(config, settings, rule), finding.severity);
  }

  /** The topics that the rules it yields to have findings on. Findings are rare, so those rules are simply run again. */
  function takenTopics(yielding: Rule): Map<unknown, string> {
    // What the user has set to deny must not pass because another rule only warns of it.
    const mustDeny = modeOf(config, settings, yielding) === 'deny';
    const taken = new Map<unknown, string>();
    for (const other of candidates) {
      const { rule } = other.program;
      for (const violation of (yielding.spec.yieldsTo?.includes(rule.name) && run(other)?.violations) || []) {
        if (!mustDeny || severityOf(rule, violation) === 'error') taken.set(violation.topic, rule.name);
      }
    }
    return taken;
  }

  const violations: Violation[] = [];
  const waived: WaivedFinding[] = [];
  const unknown: UnknownCheck[] = [];
  const failures: RuleFailure[] = [];
  for (const candidate of candidates) {
    const { rule } = candidate.program;
    if (only && !only(rule)) continue;
    const tracing = trace && trace.rule === rule.name ? trace : undefined;
    const result = run(candidate, tracing);
    if (result?.failure) failures.push(result.failure);
    if (!result || result.failure) continue;
    for (const check of result.unknown) unknown.push(check);
    if (result.violations.length === 0) continue;
    const taken = takenTopics(rule);
    for (const violation of result.violations) {
      const preferred = taken.get(violation.topic);
      if (preferred) {
        tracing?.onStep(object, `its finding yields to that of ${preferred}`, 0);
        continue;
      }
      const severity = severityOf(rule, violation);
      const strictly = isStrict(config, modeOf(config, settings, rule), rule) && { restsOn: undefined };
      const finding = withWaiver(config, object, { ...violation.finding, severity, ...strictly }, now);
      if ('reason' in finding) waived.push(finding);
      else violations.push({ ...violation, finding });
    }
  }
  const judged = { violations, findings: violations.map(({ finding }) => finding), waived, unknown, failures };
  if (trace) for (const line of describeResult(rulebook, trace.rule, evaluation, judged)) trace.onStep(object, line, 0);
  return judged;
}
