import type { Snapshot } from '../cluster-state.ts';
import { isWorkloadKind, kindOf, WORKLOAD_SHAPES, type WorkloadShape } from '../kinds.ts';
import { getOrCreate, perObject } from '../memo.ts';
import { controllerOf, type KubeObject, type Labels, type Metadata } from '../object.ts';
import { holds, read } from '../operators/paths.ts';
import { operatorEntry, operatorOf } from '../operators/table.ts';
import { operatorPodOf } from '../operators/views.ts';
import { fromPointer, valueAt } from '../pointer.ts';
import type { Container, PodSpec, Strategy, Workload } from '../types.ts';
import { unrendered } from '../undecided.ts';

export function shapeOfWorkload(object: KubeObject): WorkloadShape | undefined {
  const kind = kindOf(object);
  return WORKLOAD_SHAPES.get(kind) ?? operatorEntry(kind)?.workload;
}

const paths = new Map<string, readonly string[]>();

/** What an object holds at one of the places that the table of kinds names. */
export function partOf(
  object: KubeObject,
  part: 'pod' | 'replicas' | 'completions' | 'claimTemplates' | 'claimRetention' | 'firstOrdinal' | 'strategy',
): unknown {
  const pointer = shapeOfWorkload(object)?.[part];
  return pointer === undefined ? undefined : valueAt(object, getOrCreate(paths, pointer, fromPointer));
}

export function podOf(object: KubeObject): { readonly metadata?: Metadata; readonly spec?: PodSpec } | undefined {
  return operatorOf(object) ? operatorPodOf(object) : (partOf(object, 'pod') as ReturnType<typeof podOf>);
}

const NO_POD: PodSpec = {};

/** Empty for an object that carries no pod. */
export const podSpecOf: (object: KubeObject) => PodSpec = perObject((object) => podOf(object)?.spec ?? NO_POD);

export function podLabelsOf(object: KubeObject): Labels | undefined {
  return podOf(object)?.metadata?.labels;
}

/** Init containers first, as they start. */
export function containersOf({ initContainers, containers }: PodSpec): readonly Container[] {
  return initContainers ? [...initContainers, ...(containers ?? [])] : (containers ?? []);
}

/** The claims that a pod names, mounted or not. */
export function claimNamesOf(object: KubeObject): string[] {
  const names: string[] = [];
  for (const { persistentVolumeClaim: source } of podSpecOf(object).volumes ?? [])
    if (source?.claimName !== undefined) names.push(source.claimName);
  return names;
}

/** How many pods run at once; not a number for a placeholder. A DaemonSet counts as two, the least that shows a clash. */
export function statedPodCount(workload: Workload): number {
  const runs = shapeOfWorkload(workload)?.runs;
  if (runs === 'on-each-node') return 2;
  if (runs === 'never') return 0;
  return Math.min(Number(partOf(workload, 'replicas') ?? 1), Number(partOf(workload, 'completions') ?? Infinity));
}

export function podCount(workload: Workload): number {
  const count = statedPodCount(workload);
  if (Number.isNaN(count)) throw unrendered('the number of pods');
  return count;
}

/** Whether its pods hold their volumes until someone stops them. */
export function isLongRunning(workload: Workload): boolean {
  if (workload.kind === 'Pod') return (podSpecOf(workload).restartPolicy ?? 'Always') === 'Always';
  return shapeOfWorkload(workload)?.runs !== 'to-completion';
}

/** Whether it has pods, or is going to. */
export function isActive(workload: Workload): boolean {
  const { metadata, spec, status } = workload;
  const finished =
    status?.phase === 'Succeeded' ||
    status?.phase === 'Failed' ||
    status?.conditions?.some(({ type, status }) => (type === 'Complete' || type === 'Failed') && status === 'True');
  return !finished && !metadata.deletionTimestamp && spec?.suspend !== true && statedPodCount(workload) !== 0;
}

/** Whether a workload made it, and so speaks for it. */
export function hasWorkloadParent(object: KubeObject): boolean {
  const owner = controllerOf(object);
  return owner !== undefined && isWorkloadKind(kindOf(owner));
}

/** As `hasWorkloadParent`, or an operator's workload made it. Such a parent counts only if it can be seen. */
export function isSpokenFor(objects: Snapshot, object: KubeObject): boolean {
  const owner = controllerOf(object);
  if (!owner || !operatorOf(owner)?.workload) return hasWorkloadParent(object);
  const parent = objects.get(kindOf(owner), object.metadata.namespace, owner.name, object);
  return parent !== undefined && podOf(parent) !== undefined;
}

export interface Rollout {
  /** Pods that may be added, and pods that may be stopped, before a new one is ready. */
  readonly surge: number;
  readonly unavailable: number;
}

function resolveBudget(budget: number | string | undefined, pods: number, round: (value: number) => number): number {
  const text = String(budget ?? '25%');
  const count = text.endsWith('%') ? round((Number(text.slice(0, -1)) * pods) / 100) : Number(text);
  if (Number.isNaN(count)) throw unrendered('rollingUpdate');
  return count;
}

/** Undefined if each pod is stopped before it is replaced. */
function budgetOf(workload: Workload): Strategy['rollingUpdate'] {
  const position = { object: workload, path: [] };
  const shape = operatorOf(workload)?.workload?.rollouts?.find((rollout) => holds(position, rollout));
  if (shape) return shape.budget ? (read(position, shape.budget) ?? {}) : { maxSurge: '100%', maxUnavailable: 0 };
  const strategy = partOf(workload, 'strategy') as Strategy | undefined;
  const rolls = shapeOfWorkload(workload)?.strategy && (strategy?.type ?? 'RollingUpdate') === 'RollingUpdate';
  return rolls ? (strategy?.rollingUpdate ?? {}) : undefined;
}

/** Rounds as the Deployment controller does. */
export function rolloutOf(workload: Workload): Rollout {
  const pods = podCount(workload);
  const budget = budgetOf(workload);
  if (!budget) return { surge: 0, unavailable: pods };
  const surge = resolveBudget(budget.maxSurge, pods, Math.ceil);
  const unavailable = resolveBudget(budget.maxUnavailable, pods, Math.floor);
  return { surge, unavailable: surge === 0 && unavailable === 0 ? 1 : unavailable };
}
