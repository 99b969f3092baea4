/** `plan --drain` and `plan --lose`. */
import type { ClusterClient } from '../../cluster/client.ts';
import { createEngine } from '../../engine/engine.ts';
import type { Trace } from '../../engine/evaluate/trace.ts';
import { playOutage } from '../../engine/plan/outage.ts';
import type { Unchecked } from '../../kube/cluster-state.ts';
import { expandKind, type Kind, kindOf } from '../../kube/kinds.ts';
import { didYouMean } from '../../kube/names.ts';
import { type KubeObject, nameOf } from '../../kube/object.ts';
import type { Outage } from '../../kube/outages/outage.ts';
import { ZONE_KEYS } from '../../kube/scheduling/nodes.ts';
import { assess } from '../../report/assess.ts';
import { comparingOutage } from '../../report/plan/comparisons.ts';
import { outageRowsOf } from '../../report/plan/outage-rows.ts';
import { createReport } from '../../report/report.ts';
import type { Rulebook } from '../../rules/rulebook.ts';
import type { Checked } from '../check/check-manifests.ts';
import { type ClusterFacts, storeWith } from '../check/cluster-facts.ts';

export interface OutageFlags {
  readonly drain?: string[];
  readonly lose?: string[];
}

const NEEDED: readonly Kind[] = ['Node', 'Pod', 'PersistentVolumeClaim', 'PersistentVolume', 'StorageClass'];
const HELPFUL: readonly Kind[] = ['CSIDriver', 'CSINode', 'CSIStorageCapacity', 'PodDisruptionBudget'];

export const OUTAGE_KINDS: readonly Kind[] = [...NEEDED, ...HELPFUL, ...expandKind('Workload')];

export async function readForOutage(client: ClusterClient): Promise<ClusterFacts> {
  const { readFacts } = await import('../check/read-facts.ts');
  return readFacts(
    client,
    OUTAGE_KINDS.map((kind) => ({ kind })),
  );
}

const zoneOf = ({ metadata }: KubeObject): string | undefined =>
  ZONE_KEYS.map((key) => metadata.labels?.[key]).find(Boolean);

function outageOf({ drain = [], lose = [] }: OutageFlags, nodes: readonly KubeObject[]): Outage {
  const existing = (noun: string, known: readonly string[]) => (name: string) => {
    if (!known.includes(name)) throw new Error(`The cluster has no ${noun} "${name}".${didYouMean(name, known)}`);
    return name;
  };
  const node = existing('node', nodes.map(nameOf));
  const zone = existing('node in zone', [...new Set(nodes.flatMap((one) => zoneOf(one) ?? []))]);
  const named = (prefix: string): string[] =>
    lose.flatMap((one) => (one.startsWith(prefix) ? one.slice(prefix.length) : []));
  const zones = new Set(named('zone/').map(zone));
  const inZones = nodes.filter((one) => zones.has(zoneOf(one) ?? '')).map(nameOf);
  const drained = new Set(drain.map((name) => node(name.replace(/^node\//, ''))));
  return { drained, lost: new Set([...named('node/').map(node), ...inZones]), zones };
}

function uncheckedOf({ kinds, unchecked, namespace }: ClusterFacts, { drain }: OutageFlags): Unchecked[] {
  const absent = HELPFUL.filter((kind) => !kinds.includes(kind) && !unchecked.some((one) => one.kind === kind));
  return [
    ...unchecked,
    ...absent.map((kind) => ({ kind, reason: 'the snapshot does not hold it; take a new one' })),
    ...(namespace ? [{ kind: 'Pod', reason: `only namespace ${namespace} was read, so nodes may be fuller` }] : []),
  ].filter(({ kind }) => OUTAGE_KINDS.includes(kind) && (drain || kind !== 'PodDisruptionBudget'));
}

function describeOutage({ drain, lose }: OutageFlags): string {
  return [drain && `drain ${drain.join(', ')}`, lose && `lose ${lose.join(', ')}`].filter(Boolean).join('; ');
}

export function checkOutage(rulebook: Rulebook, facts: ClusterFacts, flags: OutageFlags, trace?: Trace): Checked {
  const unread = NEEDED.filter((kind) => !facts.kinds.includes(kind));
  if (unread.length > 0)
    throw new Error(`--drain and --lose need these kinds, which were not read: ${unread.join(', ')}.`);
  const nodes = facts.objects.filter((object) => kindOf(object) === 'Node');
  const snapshot = playOutage(rulebook, () => storeWith(facts, []), outageOf(flags, nodes));
  const { evictions, blocks, soleCopies } = snapshot.outage;
  const subjects = [...evictions.keys(), ...blocks.keys(), ...soleCopies.keys()].map((object) => ({ object }));
  const engine = createEngine(rulebook, snapshot, { now: Date.now, trace });
  const { parts, context } = assess(rulebook, snapshot, subjects, {
    now: Date.now,
    judge: (objects) =>
      engine.judgeTogether(objects, (object) => ({
        request: { operation: 'UPDATE', oldObject: object },
        only: ({ planOnly }) => planOnly === true,
      })),
  });
  const report = createReport({
    ...parts,
    unchecked: uncheckedOf(facts, flags),
    volumes: outageRowsOf(snapshot.outage),
  });
  const rules = rulebook.rules.map(({ name, spec }) => ({ ...spec, name }));
  return {
    report,
    context: {
      ...context,
      rules,
      subject: describeOutage(flags),
      comparisonOf: comparingOutage(snapshot.outage),
      title: 'stowguard plan',
      hasCluster: true,
      live: true,
    },
  };
}
