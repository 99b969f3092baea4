import { claimSitesOf } from '../binding/claim-sites.ts';
import { perObject } from '../memo.ts';
import type { KubeObject } from '../object.ts';
import { byteQuantitiesBelow } from '../pods/byte-quantities.ts';
import { isTiedTo } from '../pods/claim-users.ts';
import { claimUsesOf, sharedClaimUsesOf, volumeSourcesOf } from '../pods/claim-uses.ts';
import { type KeyUse, keyUsesOf, offeredKeysOf } from '../pods/config-keys.ts';
import { spreadOf } from '../pods/placement.ts';
import { containersOf, isActive, isLongRunning, podCount, podSpecOf, rolloutOf } from '../pods/workload.ts';
import type { Fact } from './fact.ts';

const volumeNamesOf = perObject((workload: KubeObject) => {
  const names = new Map<string, boolean>();
  for (const name of volumeSourcesOf(workload).keys()) names.set(name, true);
  return names;
});

export const POD_FACTS: readonly Fact[] = [
  {
    signature: 'containers(workload: Object): list<Container>',
    description: 'Init containers, then the main ones.',
    call: (_, workload: KubeObject) => containersOf(podSpecOf(workload)),
  },
  {
    signature: 'volumeNames(workload: Object): map<bool>',
    description: 'The names that containers may mount, as keys: volumes and claim templates.',
    call: (_, workload: KubeObject) => volumeNamesOf(workload),
  },
  {
    signature: 'mountedClaims(workload: Object): list<ClaimUse>',
    description: 'Each volume name that is backed by a claim and used by some container. Claim templates come first.',
    call: (_, workload: KubeObject) => claimUsesOf(workload),
  },
  {
    signature: 'sharedClaims(workload: Object): list<ClaimUse>',
    description: 'The mounted claims that all of its pods share, each once.',
    call: (_, workload: KubeObject) => sharedClaimUsesOf(workload),
  },
  {
    signature: 'claimTemplates(workload: Object): list<PersistentVolumeClaim>',
    description:
      "A StatefulSet's claim templates, an operator's storage blocks, and the templates of ephemeral volumes.",
    call: (_, workload: KubeObject) =>
      claimSitesOf(workload)
        .filter(({ form, operator }) => form !== 'claim' && !operator?.incomplete)
        .map(({ claim }) => claim),
  },
  {
    signature: 'podCount(workload: Object): int',
    description: 'Replicas, or the parallelism of a Job. A DaemonSet counts as 2.',
    call: (_, workload: KubeObject) => podCount(workload),
  },
  {
    signature: 'isActive(workload: Object): bool',
    description: 'False once it has finished, is suspended, is scaled to zero or is being deleted.',
    call: (_, workload: KubeObject) => isActive(workload),
  },
  {
    signature: 'isLongRunning(workload: Object): bool',
    description: 'False for Jobs, CronJobs and pods that run to completion.',
    call: (_, workload: KubeObject) => isLongRunning(workload),
  },
  {
    signature: 'rollout(workload: Object): Rollout',
    description: 'How many pods a rollout may add, and stop, before a new one is ready.',
    call: (_, workload: KubeObject) => rolloutOf(workload),
  },
  {
    signature: "spread(workload: Object): 'together'|'apart'|'free'",
    description: 'Whether its pods are kept `together` on one node, forced `apart`, or `free`.',
    call: (_, workload: KubeObject) => spreadOf(workload),
  },
  {
    signature: 'onSameNode(workload: Object, other: Object, through: list<Object>): bool',
    description:
      'Whether node selection or pod affinity keeps both on one node, directly or through the first 20 of `through`.',
    call: (_, workload: KubeObject, other: KubeObject, through: KubeObject[]) => isTiedTo(workload, other, through),
  },
  {
    signature: 'keyUses(workload: Object): list<KeyUse>',
    description: 'The required `items` and the subPaths of its mounted ConfigMap, Secret and projected volumes.',
    call: (_, workload: KubeObject) => keyUsesOf(workload),
  },
  {
    signature: 'offeredKeys(workload: Object, use: KeyUse): list<string>',
    description:
      'The keys, or for a subPath the files and folders, that are there. Unknown if the source was not found.',
    reads: ['ConfigMap', 'Secret'],
    call: (state, workload: KubeObject, use: KeyUse) => offeredKeysOf(state, workload, use),
  },
  {
    signature: 'byteQuantitiesBelow(object: Object, bytes: int): list<ByteQuantity>',
    description: 'Memory and storage quantities above zero and below `bytes`, which is at most a million.',
    call: (_, object: KubeObject, bytes: bigint) => byteQuantitiesBelow(object, bytes),
  },
];
