/** Runs rules on one object, one at a time. */
import { HIDDEN, originalOf, secretReadCount } from '../../expression/values.ts';
import { claimSitesOf } from '../../kube/binding/claim-sites.ts';
import { type KubeObject, ORIGIN, referenceTo } from '../../kube/object.ts';
import { embeddedPodOf } from '../../kube/pods/embedded-pod.ts';
import { isUndecided, type SettledBy } from '../../kube/undecided.ts';
import type { Match } from '../../rules/rule.ts';
import type { CompiledLoop, Condition, Program } from '../compile/program.ts';
import type { Edit, Finding, RuleFailure, UnknownCheck } from '../finding.ts';
import { editsFor } from '../fix/edits.ts';
import { describeFinding } from './describe.ts';
import type { Evaluation } from './evaluation.ts';
import { causeOf, invalidQuantityBehind } from './failure.ts';
import { Scope } from './scope.ts';
import { describeBinding, describeCondition, type Trace } from './trace.ts';

export interface Violation {
  readonly finding: Finding;
  /** The first loop's item, or else the claim or object: what `yieldsTo` compares. */
  readonly topic: unknown;
  readonly edits: readonly Edit[];
}

export interface RuleResult {
  readonly violations: Violation[];
  readonly unknown: UnknownCheck[];
  failure?: RuleFailure;
  /** The failure is that it passed its limit of time or memory. */
  overran?: boolean;
}

export class Evaluator {
  readonly #scope: Scope;
  #program!: Program;
  #trace: Trace | undefined;
  /** The rule does not name the object's kind, so it may count on fields that an operator's resource lacks. */
  #isImplied = false;
  #secretReadsBefore = 0;
  #result: RuleResult | undefined;

  constructor(private readonly evaluation: Evaluation) {
    this.#scope = new Scope(evaluation);
  }

  /** Undefined if the rule has nothing to say. */
  evaluate(program: Program, { perClaim, podSpecAt, implied }: Match, trace?: Trace): RuleResult | undefined {
    const { object } = this.evaluation;
    this.#program = program;
    this.#trace = trace;
    this.#isImplied = implied !== undefined;
    this.#secretReadsBefore = secretReadCount();
    this.#result = undefined;
    if (!perClaim) this.#judge(undefined, podSpecAt && embeddedPodOf(object, podSpecAt));
    else for (const { claim } of claimSitesOf(object)) if (!this.#judge(claim)) break;
    return this.#result;
  }

  #said(): RuleResult {
    this.#result ??= { violations: [], unknown: [] };
    return this.#result;
  }

  /** Whether the rule kept within its limits. */
  #judge(claim: unknown, embeddedPod?: KubeObject): boolean {
    const { object } = this.evaluation;
    const scope = this.#scope;
    const { screening } = this.#program;
    if (!this.#trace) {
      scope.begin(this.#program, claim, embeddedPod);
      if (screening.passes(scope, this.evaluation.screenAfter)) return true;
      if (scope.overrun) screening.stop();
    }
    scope.begin(this.#program, claim, embeddedPod);
    scope.onBind = this.#trace && this.#sayBinding;
    if (claim && claim !== object) scope.onBind?.('claim');
    this.#walk(0, claim ?? object);
    // `||` and `exists` swallow errors, a limit's too.
    if (!scope.overrun) return true;
    this.#said().overran = true;
    this.#fail(scope.overrun);
    return false;
  }

  readonly #sayBinding = (name: string): void => this.#say(describeBinding(this.#program, this.#scope, name));

  #say(text: string): void {
    this.#trace?.onStep(this.evaluation.object, text, this.#scope.depth);
  }

  #walk(depth: number, subject: unknown): void {
    const { loops } = this.#program;
    try {
      if (depth === loops.length) this.#check(subject);
      else this.#loop(loops[depth] as CompiledLoop, depth, subject);
    } catch (error) {
      this.#explain(error);
    }
  }

  #loop(loop: CompiledLoop, depth: number, subject: unknown): void {
    const count = this.#scope.loop(loop, () => this.#walk(depth + 1, subject));
    if (count === 0 && this.#trace) this.#say(`forEach finds no ${loop.name}`);
  }

  #explain(error: unknown): void {
    const { object } = this.evaluation;
    const readSecret = secretReadCount() !== this.#secretReadsBefore;
    const invalid = isUndecided(error) || readSecret ? undefined : invalidQuantityBehind(error, this.evaluation);
    if (isUndecided(error)) this.#giveUp(readSecret ? HIDDEN : error.needs, error.settledBy);
    else if (invalid !== undefined) this.#giveUp(`a valid quantity in place of "${invalid}"`, 'nothing');
    else if (object[ORIGIN]?.placeholders) this.#giveUp('the values of its placeholders', 'rendering');
    else if (object[ORIGIN]?.partial) this.#giveUp('the base of this patch', 'rendering');
    else if (this.#isImplied)
      this.#giveUp(`a rule that can read a ${object.kind}: ${causeOf(error, readSecret)}`, 'nothing');
    else if (!this.#result?.failure) this.#fail(causeOf(error, readSecret));
  }

  #holds(step: 'when' | 'assert', condition: Condition): boolean {
    const holds = condition(this.#scope);
    if (this.#trace) for (const line of describeCondition(this.#program, this.#scope, step, holds)) this.#say(line);
    return holds;
  }

  #check(subject: unknown): void {
    const { when, assert } = this.#program;
    if (this.#holds('when', when) && !this.#holds('assert', assert)) this.#report(subject);
  }

  #report(subject: unknown): void {
    const [program, scope] = [this.#program, this.#scope];
    const { object, withEdits } = this.evaluation;
    if (object[ORIGIN]?.partial && !program.rule.spec.judgesPatches) {
      this.#giveUp('the base of this patch', 'rendering');
      return;
    }
    const [firstLoop] = program.loops;
    this.#said().violations.push({
      finding: describeFinding(program, scope, object, subject),
      topic:
        firstLoop && subject === object && object.kind !== 'PersistentVolumeClaim'
          ? originalOf(scope.get(firstLoop.name))
          : subject,
      edits: withEdits && program.rule.spec.fix ? editsFor(program, scope, object, this.#isImplied) : [],
    });
  }

  #giveUp(needs: string, settledBy: SettledBy): void {
    const { unknown } = this.#said();
    if (unknown.at(-1)?.needs === needs) return;
    unknown.push({ rule: this.#program.rule.name, object: referenceTo(this.evaluation.object), needs, settledBy });
  }

  #fail(message: string): void {
    this.#said().failure = { rule: this.#program.rule.name, object: referenceTo(this.evaluation.object), message };
  }
}
