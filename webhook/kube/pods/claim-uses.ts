/** The claims that a pod mounts. */

import {
  type ClaimSite,
  claimPrefixOf,
  claimSitesOf,
  firstNameOf,
  generatedNamesOf,
  hasOrdinal,
  splitGeneratedName,
} from '../binding/claim-sites.ts';
import { blocksMaking } from '../binding/operator-sites.ts';
import type { ClusterState } from '../cluster-state.ts';
import { CLAIM_TEMPLATE_KINDS, kindOf } from '../kinds.ts';
import { getOrCreate, perObject } from '../memo.ts';
import { type KubeObject, qualifiedName } from '../object.ts';
import type { ClaimLike, Mount, Volume } from '../types.ts';
import { claimNamesOf, containersOf, podSpecOf } from './workload.ts';

export interface ClaimUse {
  readonly name: string;
  readonly claimName: string;
  readonly source: Volume | ClaimLike;
  readonly perPod: boolean;
  readonly mounts: readonly Mount[];
  readonly devices: readonly Mount[];
  readonly writers: readonly string[];
}

interface Usage {
  readonly mounts: Mount[];
  readonly devices: Mount[];
  readonly writers: string[];
}

const noUsage = (): Usage => ({ mounts: [], devices: [], writers: [] });

function usageByVolume(workload: KubeObject): Map<string, Usage> {
  const usages = new Map<string, Usage>();
  function usageWith(mount: Mount, container: string): Usage {
    const usage = getOrCreate(usages, mount.name, noUsage);
    if (!mount.readOnly && usage.writers.at(-1) !== container) usage.writers.push(container);
    return usage;
  }
  for (const { name, volumeMounts, volumeDevices } of containersOf(podSpecOf(workload))) {
    for (const mount of volumeMounts ?? []) usageWith(mount, name).mounts.push(mount);
    for (const device of volumeDevices ?? []) usageWith(device, name).devices.push(device);
  }
  return usages;
}

/** What each name that a container may mount stands for. A claim template replaces a volume of its name. */
export const volumeSourcesOf: (workload: KubeObject) => ReadonlyMap<string, Volume | ClaimLike> = perObject(
  (workload) => {
    const sources = new Map<string, Volume | ClaimLike>();
    for (const site of claimSitesOf(workload)) if (site.form === 'template') sources.set(site.name, site.claim);
    for (const volume of podSpecOf(workload).volumes ?? [])
      if (volume.name && !sources.has(volume.name)) sources.set(volume.name, volume);
    return sources;
  },
);

export function generates(site: ClaimSite, claimName: string): boolean {
  if (site.operator)
    return site.operator.isOpen ? site.operator.matches(claimName) : generatedNamesOf(site).includes(claimName);
  const generated = splitGeneratedName(claimName);
  return site.form === 'template' && generated?.prefix === claimPrefixOf(site) && hasOrdinal(site, generated.ordinal);
}

const ownSitesOf = perObject(
  (workload: KubeObject) =>
    new Map(
      claimSitesOf(workload)
        .toReversed()
        .map((site) => [site.name, site]),
    ),
);

/** Templates come first. The kubelet skips a volume that no container mounts, so those are left out. */
export const claimUsesOf: (workload: KubeObject) => readonly ClaimUse[] = perObject((workload) => {
  const uses: ClaimUse[] = [];
  let usages: Map<string, Usage> | undefined;
  for (const [name, source] of volumeSourcesOf(workload)) {
    const named = 'persistentVolumeClaim' in source ? source.persistentVolumeClaim : undefined;
    const site = named ? undefined : claimSitesOf(workload).length > 0 && ownSitesOf(workload).get(name);
    if (!named && !site) continue;
    usages ??= usageByVolume(workload);
    const usage = usages.get(name);
    if (!usage) continue;
    // If the pod also names one of a template's claims outright, that is the one worth knowing about.
    const claimName = site
      ? (site.form === 'template' && claimNamesOf(workload).find((other) => generates(site, other))) ||
        firstNameOf(site)
      : (named?.claimName ?? '');
    const { mounts, devices, writers } = usage;
    uses.push({ name, claimName, source, perPod: !named, mounts, devices, writers: named?.readOnly ? [] : writers });
  }
  return uses;
});

/** The claims that all of its pods share, each once. */
export const sharedClaimUsesOf: (workload: KubeObject) => readonly ClaimUse[] = perObject((workload) => {
  const uses = claimUsesOf(workload);
  if (uses.length < 2) return uses[0]?.perPod ? [] : uses;
  const byClaim = new Map<string, ClaimUse>();
  for (const use of uses) {
    if (use.perPod) continue;
    const first = byClaim.get(use.claimName);
    byClaim.set(use.claimName, first ? { ...first, writers: [...new Set([...first.writers, ...use.writers])] } : use);
  }
  return [...byClaim.values()];
});

/** The claim template, or else the operator's storage block, that makes a claim of this name. */
export function generatorOf(state: ClusterState, from: KubeObject, claimName: string): ClaimSite | undefined {
  return templateMaking(state, from, claimName) ?? blocksMaking(state.objects, from, claimName)[0];
}

function templateMaking(state: ClusterState, from: KubeObject, claimName: string): ClaimSite | undefined {
  const prefix = splitGeneratedName(claimName)?.prefix;
  if (prefix === undefined) return undefined;
  const { namespace } = from.metadata;
  const owners: KubeObject[] = [];
  for (const kind of CLAIM_TEMPLATE_KINDS)
    for (const owner of state.objects.find(kind, 'claimTemplate', qualifiedName(namespace, prefix))) owners.push(owner);
  if (owners.length === 0) return undefined;
  return owners
    .filter((owner) => state.objects.get(kindOf(owner), namespace, owner.metadata.name ?? '', from) === owner)
    .flatMap(claimSitesOf)
    .find((site) => claimPrefixOf(site) === prefix && site.form === 'template');
}

/** The PersistentVolumeClaim of that name, or else the template that makes it. */
export function findNamedClaim(state: ClusterState, from: KubeObject, claimName: string): ClaimSite | undefined {
  const claim = state.objects.get('PersistentVolumeClaim', from.metadata.namespace, claimName, from);
  return claim ? claimSitesOf(claim)[0] : generatorOf(state, from, claimName);
}

export function findClaim(state: ClusterState, workload: KubeObject, use: ClaimUse): ClaimSite | undefined {
  return use.perPod ? ownSitesOf(workload).get(use.name) : findNamedClaim(state, workload, use.claimName);
}
