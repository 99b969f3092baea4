import { type Change, effectsOf } from '../engine/compare.ts';
import type { Engine } from '../engine/engine.ts';
import type { Finding } from '../engine/finding.ts';
import { withChanges } from '../engine/snapshot/overlay.ts';
import type { Rule } from '../rules/rulebook.ts';
import { isControlPlane } from './callers.ts';
import { leniencyForEffect, leniencyForOwn } from './leniency.ts';
import {
  type AdmissionContext,
  type AdmissionResult,
  type FindingAction,
  type Leniency,
  NOTHING_FOUND,
  type RuleFilter,
} from './result.ts';
import type { AdmissionRequest } from './review.ts';
import { createReviewEngine } from './review-engine.ts';
import { scaledDown, subjectOf, writesObject } from './subject.ts';

/** Judges a request against a snapshot, and rules on each finding. */
export function assess(received: AdmissionRequest, context: AdmissionContext, only?: RuleFilter): AdmissionResult {
  const request = subjectOf(received, context.snapshot);
  if (!request) return NOTHING_FOUND;
  const { rulebook, snapshot, now } = context;
  const after = withChanges(snapshot, [request.object]);
  const engine = createReviewEngine(rulebook, after, now);
  const { findings, waived, unknown, failures } = engine.judge(request.object, { request, only });
  // A fault between two objects is told once, on the one in the request.
  const isUntold = (rule: Rule): boolean =>
    (only?.(rule) ?? true) && ![...findings, ...waived].some((finding) => finding.rule === rule.name);
  const change = { rulebook, snapshot: after, after: engine, before: engineBefore(request, context) };
  const affected = looksAround(request) ? effectsOf(request.object, change, isUntold) : undefined;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const excused = errors.length > 0 ? leniencyForOwn(errors, request, context) : undefined;
  const actions: FindingAction[] = [
    ...findings.map((finding) => actOn(finding, excused?.get(finding))),
    ...(affected?.findings ?? []).map((finding) => actOn(finding, leniencyForEffect(finding, request))),
    ...waived.map((finding): FindingAction => ({ finding, action: 'waive' })),
  ];
  return { actions, unknown, failures: affected ? [...failures, ...affected.failures] : failures };
}

function engineBefore(
  { object, oldObject }: AdmissionRequest,
  { rulebook, snapshot, now }: AdmissionContext,
): Change['before'] {
  let engine: Engine | undefined;
  return () => {
    // A cache that lags may still hold an earlier object of the name that is being created.
    const [put, deleted] = oldObject ? [[scaledDown(oldObject, object) ?? oldObject], []] : [[], [object]];
    engine ??= createReviewEngine(rulebook, withChanges(snapshot, put, deleted), now);
    return engine;
  };
}

function actOn(finding: Finding, leniency: Leniency | undefined): FindingAction {
  if (finding.severity !== 'error') return { finding, action: finding.severity === 'info' ? 'note' : 'warn' };
  return leniency ? { finding, action: 'warn', leniency } : { finding, action: 'deny' };
}

/** Nobody would see what a controller's request does to others, and it could not be refused. */
function looksAround(request: AdmissionRequest): boolean {
  return writesObject(request) && !request.subresource && !isControlPlane(request.userInfo);
}
