/** The claim of an ephemeral volume is named POD-VOLUME, and another claim may have that name already. */
import { claimSitesOf } from '../binding/claim-sites.ts';
import type { ClusterState } from '../cluster-state.ts';
import type { KubeObject } from '../object.ts';
import { partOf, shapeOfWorkload, statedPodCount } from '../pods/workload.ts';
import type { Claim, ClaimLike } from '../types.ts';
import { isPod } from './live-pods.ts';
import { belongsToPod } from './pod-claims.ts';

/** facts/placement.ts describes the fields. */
export interface TakenName {
  readonly pod: string;
  readonly volumeName: string;
  readonly template: ClaimLike;
  readonly claim: Claim;
}

const MAX_PODS = 1000;

/** Empty where a controller makes the names up. */
function podNamesOf(workload: KubeObject): string[] {
  const { name } = workload.metadata;
  if (!name || isPod(workload)) return name ? [name] : [];
  if (!shapeOfWorkload(workload)?.firstOrdinal) return [];
  const first = Number(partOf(workload, 'firstOrdinal')) || 0;
  return Array.from(
    { length: Math.min(statedPodCount(workload) || 0, MAX_PODS) },
    (_, index) => `${name}-${first + index}`,
  );
}

export function takenNamesOf(state: ClusterState, workload: KubeObject): TakenName[] {
  const sites = claimSitesOf(workload);
  if (sites.length === 0) return [];
  return sites.flatMap(({ form, name: volumeName, claim: template }) => {
    for (const pod of form === 'ephemeral' ? podNamesOf(workload) : []) {
      const claim = state.objects.get(
        'PersistentVolumeClaim',
        workload.metadata.namespace,
        `${pod}-${volumeName}`,
        workload,
      );
      if (claim && !belongsToPod(claim, pod) && !claim.metadata.deletionTimestamp)
        return { pod, volumeName, template, claim };
    }
    return [];
  });
}
