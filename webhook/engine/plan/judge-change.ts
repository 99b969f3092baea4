/** The findings of a plan: those that the change introduces, and those of the rules that judge a change. */
import { claimSitesOf } from '../../kube/binding/claim-sites.ts';
import { isDeleted } from '../../kube/changes/transition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { shapeOfWorkload } from '../../kube/pods/workload.ts';
import { undecided } from '../../kube/undecided.ts';
import type { Rule, Rulebook } from '../../rules/rulebook.ts';
import { introduced, introducedSince } from '../compare.ts';
import { createEngine, type EngineOptions, type Judge } from '../engine.ts';
import type { RequestAttributes } from '../evaluate/evaluation.ts';
import { type Finding, NO_RESULT, type Result } from '../finding.ts';
import type { JudgeOptions } from '../judge.ts';
import { isSame } from './pair.ts';
import type { Plan } from './plan.ts';

/** A plan does not know who will apply the change, so a check that depends on that is unknown. */
const ANYONE = {
  get username(): never {
    throw undecided('who applies the change', 'nothing');
  },
  get groups(): never {
    return this.username;
  },
};

/** Runs the rules that judge a request on what the change sends, and those of `plan` on whatever has a fate. */
export function changeRulesOf(
  rulebook: Rulebook,
  { transition, fates }: Plan,
  options: EngineOptions,
  only = ({ guard }: Rule): boolean => guard,
): Judge {
  const causes = new Set(fates.map(({ by }) => by));
  const engine = createEngine(rulebook, transition.after.state.objects, options);

  function isSent(object: KubeObject): boolean {
    const change = transition.changeOf.get(object);
    return change !== undefined && (change.after !== undefined || isDeleted(change));
  }

  function optionsOf(object: KubeObject): JudgeOptions {
    const change = transition.changeOf.get(object);
    const sent = isSent(object);
    const operation = isDeleted(change) ? 'DELETE' : sent && !change?.before ? 'CREATE' : 'UPDATE';
    const oldObject = operation === 'CREATE' ? undefined : (change?.before ?? object);
    const request: RequestAttributes = { operation, oldObject, userInfo: ANYONE };
    return { request, only: (rule) => only(rule) && (sent || rule.planOnly === true) };
  }

  return (objects) =>
    engine.judgeTogether(
      objects.filter((object) => isSent(object) || causes.has(object)),
      optionsOf,
    );
}

/** A change rule knows how a fault came about, so of two findings in one place its error is the one that is told. */
export function combined(ofChange: Result | undefined, ofState = NO_RESULT): Result {
  if (!ofChange) return ofState;
  const isTold = (pointer: string): boolean =>
    ofChange.findings.some((told) => told.severity === 'error' && told.pointer === pointer);
  return {
    findings: [...ofChange.findings, ...ofState.findings.filter(({ pointer }) => !isTold(pointer))],
    waived: [...ofChange.waived, ...ofState.waived],
    unknown: [...ofChange.unknown, ...ofState.unknown],
    failures: [...ofChange.failures, ...ofState.failures],
  };
}

/** Gives a judge for the later objects of the plan, and for the earlier ones that leave. */
export function judgeOfChange(rulebook: Rulebook, plan: Plan, options: EngineOptions): Judge {
  const { transition, earlier } = plan;
  const before = createEngine(rulebook, transition.before.state.objects, { now: options.now });
  const after = createEngine(rulebook, transition.after.state.objects, options);
  const changeRules = changeRulesOf(rulebook, plan, options);
  const later = new Set(plan.later);
  const makers = new Set(
    plan.fates.flatMap(({ fate, by }) => (['create', 'replace'].includes(fate.action) ? [by] : [])),
  );
  const binders = new Set(
    rulebook.rules.flatMap(({ name, reads }) => (reads.includes('PersistentVolume') ? [name] : [])),
  );

  /** A claim that is bound stays so when its class is removed or its volume is edited. Only a new one would not bind. */
  function sparingBound(object: KubeObject, finding: Finding): Finding {
    const templates = shapeOfWorkload(object)?.claimTemplates;
    const isOnBlock = claimSitesOf(object).some(({ operator }) => operator && !shapeOfWorkload(object));
    const isOnClaim =
      object.kind === 'PersistentVolumeClaim' || isOnBlock || (templates && finding.pointer.startsWith(templates));
    const hasSameClaims = isSame(
      ...([object, earlier.get(object) ?? object].map((one) => claimSitesOf(one).map(({ claim }) => claim.spec)) as [
        unknown,
        unknown,
      ]),
    );
    if (
      finding.severity !== 'error' ||
      !isOnClaim ||
      !hasSameClaims ||
      makers.has(object) ||
      !binders.has(finding.rule)
    )
      return finding;
    return {
      ...finding,
      severity: 'warning',
      message: `${finding.message} A claim that is bound already keeps working, so this shows only when it is made anew.`,
    };
  }

  function introducedIn(object: KubeObject, result: Result | undefined): Result | undefined {
    const old = earlier.get(object);
    if (!old || !result) return result;
    const unknown = transition.changeOf.has(object) ? result.unknown : [];
    const rules = [...result.findings, ...result.waived, ...unknown].map(({ rule }) => rule);
    if (rules.length === 0) return { ...result, unknown };
    const known = before.judge(old, { only: ({ name }) => rules.includes(name) });
    return {
      findings: introducedSince(known, result.findings).map((finding) => sparingBound(object, finding)),
      waived: introduced(result.waived, [...known.findings, ...known.waived]),
      unknown: unknown.filter(
        ({ rule, needs }) => !known.unknown.some((check) => check.rule === rule && check.needs === needs),
      ),
      failures: result.failures,
    };
  }

  return (objects) => {
    const ofChange = changeRules(objects);
    const ofState = after.judgeTogether(objects.filter((object) => later.has(object)));
    return new Map(
      objects.map((object) => [object, combined(ofChange.get(object), introducedIn(object, ofState.get(object)))]),
    );
  };
}
