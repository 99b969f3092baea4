/** Every quantity of an object that is measured in bytes. */
import { claimSitesOf } from '../binding/claim-sites.ts';
import { hasPlaceholder, type KubeObject } from '../object.ts';
import { NANOS_PER_UNIT, parseQuantity } from '../quantity.ts';
import type { Container, PersistentVolume, Quantity } from '../types.ts';
import { unrendered } from '../undecided.ts';
import { containersOf, podSpecOf } from './workload.ts';

export interface ByteQuantity {
  readonly field: 'limits' | 'requests' | 'capacity' | 'emptyDir';
  readonly role: string;
  readonly of: string;
  readonly text: string;
  readonly holder: object;
  readonly copies: readonly object[];
  readonly key: string;
}

const BYTE_RESOURCES = ['memory', 'ephemeral-storage', 'storage'];

/** A megabyte or more at a glance, which saves parsing nearly every quantity. */
const EVIDENTLY_LARGE = /^[1-9][\d.]*[MGTPE]i?$/;

/** Those above zero and below `bytes`, which is at most a million. */
export function byteQuantitiesBelow(object: KubeObject, bytes: bigint): ByteQuantity[] {
  const found: ByteQuantity[] = [];
  function check(
    holder: Readonly<Record<string, Quantity | undefined>> | undefined,
    key: string,
    field: ByteQuantity['field'],
    of = '',
    requests?: Readonly<Record<string, Quantity | undefined>>,
  ): void {
    const value = holder?.[key];
    if (!holder || value === undefined || EVIDENTLY_LARGE.test(String(value))) return;
    if (hasPlaceholder(value)) throw unrendered(key);
    const nanos = parseQuantity(value) ?? 0n;
    const copies = requests?.[key] === value ? [requests] : [];
    const role = field === 'emptyDir' ? `${field} ${key}` : `${key} ${field.replace(/s$/, '')}`;
    if (nanos > 0n && nanos < bytes * NANOS_PER_UNIT)
      found.push({ field, role, of, text: String(value), holder, copies, key });
  }
  function checkResources(name: string, resources: Container['resources']): void {
    if (!resources) return;
    const { limits, requests } = resources;
    for (const key of BYTE_RESOURCES) {
      if (limits) check(limits, key, 'limits', name, requests);
      // The API server copies a pod's limit to its missing request, and one slip is one finding.
      if (requests?.[key] !== limits?.[key]) check(requests, key, 'requests', name);
    }
  }
  const podSpec = podSpecOf(object);
  for (const { name, resources } of containersOf(podSpec)) checkResources(name, resources);
  for (const { name, claim } of claimSitesOf(object)) checkResources(name, claim.spec?.resources);
  checkResources('pod', podSpec.resources);
  for (const { name, emptyDir } of podSpec.volumes ?? []) check(emptyDir, 'sizeLimit', 'emptyDir', name);
  if (object.kind === 'PersistentVolume') {
    check((object as PersistentVolume).spec?.capacity, 'storage', 'capacity', object.metadata.name ?? '');
  }
  return found;
}
