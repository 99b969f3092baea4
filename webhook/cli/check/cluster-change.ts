/** Files that are applied over a cluster, as a change. */
import { createEngine, type Judge } from '../../engine/engine.ts';
import { NO_RESULT, type Result } from '../../engine/finding.ts';
import { changeRulesOf, combined } from '../../engine/plan/judge-change.ts';
import { planChange } from '../../engine/plan/plan.ts';
import type { Cluster } from '../../engine/plan/sides.ts';
import type { States } from '../../kube/changes/apply.ts';
import { BUILT_IN_KINDS, kindOf } from '../../kube/kinds.ts';
import { type KubeObject, ORIGIN } from '../../kube/object.ts';
import type { Manifest, ManifestSet } from '../../manifests/read.ts';
import { trail } from '../../manifests/yaml/trail.ts';
import type { Rulebook } from '../../rules/rulebook.ts';
import type { Surroundings } from './check-manifests.ts';
import { type ClusterFacts, effectsOnCluster, storeWith } from './cluster-facts.ts';

export function clusterOf(facts: ClusterFacts): Cluster {
  return {
    objects: facts.objects,
    redacted: facts.takenAt !== undefined,
    storeWith: (files) => storeWith(facts, files),
    covers(object) {
      const kind = kindOf(object);
      const isInScope = !facts.namespace || (object.metadata.namespace ?? facts.namespace) === facts.namespace;
      // An operator's resource that was not read still shows in the claims that it made.
      return (
        isInScope &&
        (facts.kinds.includes(BUILT_IN_KINDS.has(kind) ? kind : 'PersistentVolumeClaim') || kind === 'Namespace')
      );
    },
  };
}

export function statesOf({ manifests }: ManifestSet): States {
  let byOrigin: Map<unknown, Manifest> | undefined;
  return (object, path) => {
    byOrigin ??= new Map(manifests.map((manifest) => [manifest.object[ORIGIN], manifest]));
    const manifest = byOrigin.get(object[ORIGIN]);
    return (
      manifest !== undefined && trail(manifest.source.nodeAt(manifest), path, manifest.object).length > path.length
    );
  };
}

/** For `validate`: what will break when an object is applied over its running version. The rest of a plan is `plan`'s. */
function errorsOfApplying(rulebook: Rulebook, facts: ClusterFacts, set: ManifestSet): (object: KubeObject) => Result {
  const after = set.manifests.map(({ object }) => object);
  const plan = planChange(
    rulebook,
    { after, cluster: clusterOf(facts) },
    { states: statesOf(set), removal: () => ({ unknown: '' }) },
  );
  const applied = new Map(after.map((object, index) => [object, plan.later[index] ?? object]));
  const judge = changeRulesOf(rulebook, plan, { now: Date.now }, ({ planOnly }) => planOnly === true);
  return (object) => {
    const sent = applied.get(object) ?? object;
    const { findings, waived, failures } = judge([sent]).get(sent) ?? NO_RESULT;
    return { findings: findings.filter(({ severity }) => severity === 'error'), waived, unknown: [], failures };
  };
}

/** The files as they would be if they were applied to that cluster. */
export function amidCluster(facts: ClusterFacts): Surroundings {
  return (rulebook, set, trace) => {
    const store = storeWith(
      facts,
      set.manifests.map(({ object }) => object),
    );
    const effectsOf = effectsOnCluster(rulebook, facts, store);
    const engine = createEngine(rulebook, store, { now: Date.now, trace });
    const errorsOf = errorsOfApplying(rulebook, facts, set);
    const judge: Judge = (objects) =>
      new Map(
        [...engine.judgeTogether(objects)].map(([object, result]) => [object, combined(errorsOf(object), result)]),
      );
    return { facts, store, effectsOf, judge };
  };
}
