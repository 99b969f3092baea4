import { matchesForKind } from '../engine/compile/candidates.ts';
import { namespaceSettingsOf } from '../engine/enforcement.ts';
import type { Edit } from '../engine/finding.ts';
import { applyEdits } from '../engine/fix/patch.ts';
import { withChanges } from '../engine/snapshot/overlay.ts';
import type { Snapshot } from '../engine/snapshot/snapshot.ts';
import { mayUpdate } from '../kube/changes/immutable.ts';
import { kindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { operatorClaimsOf } from '../kube/operators/views.ts';
import { fromPointer, toPointer, valueAt } from '../kube/pointer.ts';
import type { Config, Rule } from '../rules/rulebook.ts';
import { isManaged } from './callers.ts';
import { confirm } from './confirm.ts';
import { type AdmissionContext, type AdmissionResult, type FindingAction, NOTHING_FOUND } from './result.ts';
import type { AdmissionRequest } from './review.ts';
import { createReviewEngine } from './review-engine.ts';

export function mutates(config: Config, { name, spec }: Rule): boolean {
  return spec.fix !== undefined && config.rules[name]?.mutate === true;
}

/** Applies the fixes that the config opts in to. It never denies: what stays unfixed is for /validate to judge. */
export async function mutate(request: AdmissionRequest, context: AdmissionContext): Promise<AdmissionResult> {
  if (!mayChange(request, context.rulebook.config)) return NOTHING_FOUND;
  const fixIn = (snapshot: Snapshot): AdmissionResult => fix(request, { ...context, snapshot });
  const { snapshot, readLive } = context;
  const result = fixIn(snapshot);
  // A claim's class can never be changed again, so it is not taken from a volume that may be gone.
  const live = result.patch && readLive && (await confirm(snapshot, readLive, fixIn));
  return live ? fixIn(live.snapshot) : result;
}

function mayChange({ operation, subresource, object, oldObject, userInfo }: AdmissionRequest, config: Config): boolean {
  if (operation === 'DELETE' || subresource || oldObject?.metadata.deletionTimestamp) return false;
  return !isManaged(object, userInfo) && !config.warnOnly && namespaceSettingsOf(config, object)?.mode !== 'warn';
}

/** Many operators refuse a change to their storage, and none can pass it on to a claim that exists. */
function isInStorage(object: KubeObject, pointer: string): boolean {
  const sources = operatorClaimsOf(object).flatMap(({ links }) => links.map(([, source]) => `${toPointer(source)}/`));
  return sources.some((source) => `${pointer}/`.startsWith(source) || source.startsWith(`${pointer}/`));
}

function fix(
  { operation, object, oldObject, sent }: AdmissionRequest,
  { rulebook, snapshot, now }: AdmissionContext,
): AdmissionResult {
  const { applied, failures } = createReviewEngine(rulebook, withChanges(snapshot, [object]), now).fix(object, {
    only: (rule) =>
      mutates(rulebook.config, rule) &&
      matchesForKind(rule, kindOf(object)).some(({ operations }) => operations.includes(operation)),
    accept: (edits) =>
      !oldObject || edits.every(({ path }) => mayUpdate(oldObject, path) && !isInStorage(object, path)),
  });
  const actions = applied.map(({ finding }): FindingAction => ({ finding, action: 'fix' }));
  const edits = applied.flatMap((step) => step.edits);
  return { actions, unknown: [], failures, patch: edits.length > 0 ? patchFor(sent, object, edits) : undefined };
}

/**
 * Restates edits of the judged object for the one that was sent, which may lack nodes that defaults supplied. Each is
 * tried out: a patch that does not apply fails the request whatever the failurePolicy.
 */
function patchFor(sent: KubeObject, judged: KubeObject, edits: readonly Edit[]): Edit[] {
  let [patched, fixed] = [sent, judged];
  return edits.flatMap((edit) => {
    fixed = applyEdits(fixed, [edit]);
    const path = fromPointer(edit.path);
    const missing = path.findIndex((_, depth) => valueAt(patched, path.slice(0, depth + 1)) == null);
    if (missing >= 0 && edit.op === 'remove') return [];
    const place = path.slice(0, missing + 1);
    const applies = missing < 0 || (edit.op === 'add' && place.length === path.length);
    const restated: Edit = applies ? edit : { op: 'add', path: toPointer(place), value: valueAt(fixed, place) };
    patched = applyEdits(patched, [restated]);
    return restated;
  });
}
