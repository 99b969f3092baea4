/** Which errors only warn, and why. */

import { introduced, introducedSince } from '../engine/compare.ts';
import type { Finding, Result } from '../engine/finding.ts';
import { hiding, withChanges } from '../engine/snapshot/overlay.ts';
import type { Snapshot } from '../engine/snapshot/snapshot.ts';
import { claimSitesOf } from '../kube/binding/claim-sites.ts';
import { operatorSiteFor } from '../kube/binding/operator-sites.ts';
import type { KubeObject } from '../kube/object.ts';
import { compareVersions, parseVersion } from '../kube/version.ts';
import { isControlPlane, isManaged } from './callers.ts';
import type { AdmissionContext, Leniency } from './result.ts';
import type { AdmissionRequest } from './review.ts';
import { createReviewEngine } from './review-engine.ts';
import { beforeStop, scaledDown, writesObject } from './subject.ts';

/** Picks the errors that it excuses. */
type Excuse = readonly [Leniency, (errors: readonly Finding[]) => readonly Finding[]];

/** For the errors of the object in the request. The first reason that applies is the one that is given. */
export function leniencyForOwn(
  errors: readonly Finding[],
  request: AdmissionRequest,
  context: AdmissionContext,
): Map<Finding, Leniency> {
  const excused = new Map<Finding, Leniency>();
  function apply(among: readonly Finding[], excuses: readonly Excuse[]): void {
    for (const [reason, pick] of excuses) {
      const left = among.filter((error) => !excused.has(error));
      for (const error of left.length > 0 ? pick(left) : []) excused.set(error, reason);
    }
  }
  // A guard objects to the request and not to the object, so neither the object's past nor its owner excuses it.
  const guards = new Set(context.rulebook.rules.filter(({ guard }) => guard).map(({ name }) => name));
  if (writesObject(request))
    apply(
      errors.filter(({ rule }) => !guards.has(rule)),
      [
        ['controller', (left) => (isFromOperator(request, context.snapshot) ? left : [])],
        ...excusesOfObject(request, context),
      ],
    );
  apply(errors, [
    ['controller', (left) => (isControlPlane(request.userInfo) ? left : [])],
    ...excusesOfStep(request, context),
    ['unconfirmed', (left) => left.filter(({ rule }) => isDoubted(rule, context))],
  ]);
  return excused;
}

/** For an error that the request causes in another object, which the same change may be about to alter. */
export function leniencyForEffect({ restsOn }: Finding, request: AdmissionRequest): Leniency | undefined {
  return leniencyForAll(request) ?? (restsOn && 'may-change');
}

/** Some operators set no owner on the claims and StatefulSets that they make. Their resource was the one to stop. */
function isFromOperator({ object, userInfo }: AdmissionRequest, snapshot: Snapshot): boolean {
  return (
    userInfo.username.startsWith('system:serviceaccount:') &&
    claimSitesOf(object).some((site) => operatorSiteFor(snapshot, site))
  );
}

function leniencyForAll({ object, oldObject, userInfo }: AdmissionRequest): Leniency | undefined {
  if (oldObject?.metadata.deletionTimestamp) return 'terminating';
  return isManaged(object, userInfo) ? 'controller' : undefined;
}

function judgeAgain(
  errors: readonly Finding[],
  object: KubeObject,
  snapshot: Snapshot,
  request: AdmissionRequest,
  { rulebook, now }: AdmissionContext,
): Result {
  const engine = createReviewEngine(rulebook, withChanges(snapshot, [object]), now);
  return engine.judge(object, { request, only: ({ name }) => errors.some(({ rule }) => rule === name) });
}

function excusesOfObject(request: AdmissionRequest, context: AdmissionContext): Excuse[] {
  const forAll = leniencyForAll(request);
  if (forAll) return [[forAll, (errors) => errors]];
  const { object, oldObject } = request;
  if (!oldObject) return [];
  const alsoIn = (earlier: KubeObject | undefined) => (errors: readonly Finding[]) => {
    if (!earlier) return [];
    const fresh = new Set(introducedSince(judgeAgain(errors, earlier, context.snapshot, request, context), errors));
    return errors.filter((error) => !fresh.has(error));
  };
  return [
    ['pre-existing', alsoIn(oldObject)],
    ['scale-down', alsoIn(scaledDown(oldObject, object))],
    ['pre-existing', alsoIn(beforeStop(oldObject, object))],
  ];
}

/** The webhook sees one step of a change. A rule that does not say what it rests on gets none of these. */
function excusesOfStep(request: AdmissionRequest, context: AdmissionContext): Excuse[] {
  const goneWithout = (isHidden: (other: KubeObject) => boolean) => (errors: readonly Finding[]) => {
    const dependent = errors.filter(({ restsOn }) => restsOn === 'immutable');
    if (dependent.length === 0) return [];
    return introduced(
      dependent,
      judgeAgain(dependent, request.object, hiding(context.snapshot, isHidden), request, context).findings,
    );
  };
  return [
    ['may-change', (errors) => errors.filter(({ restsOn }) => restsOn === 'mutable')],
    ['other-terminating', goneWithout(({ metadata }) => metadata.deletionTimestamp !== undefined)],
    ['dry-run', request.dryRun ? goneWithout(() => true) : () => []],
  ];
}

/** When the Nodes cannot be read, the engine assumes old kubelets. That is safe only if the API server is old too. */
function isDoubted(name: string, { rulebook, snapshot }: AdmissionContext): boolean {
  const { serverVersion = '' } = snapshot;
  const isTold = snapshot.coverage('Node') !== 'none' || rulebook.config.cluster.kubernetesVersion !== undefined;
  const fixedIn = rulebook.rules.find((rule) => rule.name === name)?.spec.fixedIn?.kubelet;
  return !isTold && !!fixedIn && !!parseVersion(serverVersion) && compareVersions(serverVersion, fixedIn) >= 0;
}
